// The hash that identifies a capture wherever it is kept.
#pragma once

#include "analysis/core/progress.h"

#include <memory>

struct evp_md_ctx_st;

namespace assay {

/// Of bytes that come in pieces.
class Sha256 {
public:
    Sha256();

    void add(std::string_view bytes);
    [[nodiscard]] std::string finish();

private:
    std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> m_context;
};

/// All in lower-case hexadecimal.
[[nodiscard]] std::string sha256Of(std::string_view bytes);
[[nodiscard]] Result<std::string> sha256OfFile(const std::filesystem::path& path, const Progress& progress = {});

} // namespace assay
