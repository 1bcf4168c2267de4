// Reads evidence for one job. Each file is hashed once and each sealed document validated once, however often they
// are named. Its functions end a step by a Rejection.
#pragma once

#include "analysis/ppu/evidence/schemas.h"

namespace assay::ppu {

/// For a timeline buffer, an ACU report and the files that are derived from them.
inline constexpr std::size_t kCaptureLimitBytes = std::size_t{2} << 30;

struct Document {
    Descriptor file;
    Tree tree{nullptr};

    [[nodiscard]] Field root() const { return tree.root("EV-FIELD"); }
    [[nodiscard]] std::filesystem::path folder() const { return file.path.parent_path(); }
};

class Examiner {
public:
    explicit Examiner(Progress progress = {})
        : m_progress(std::move(progress))
    {
    }

    /// Takes `text` for the content of a file, as an editor does before saving.
    void substitute(const std::filesystem::path& path, std::string text);

    [[nodiscard]] const Progress& progress() const { return m_progress; }
    [[nodiscard]] Descriptor describe(const std::filesystem::path& path);
    /// EV-PATH and EV-HASH: the file is the one that a stored descriptor describes.
    [[nodiscard]] Descriptor verified(const Field& descriptor);
    /// The hash is that of these very bytes.
    [[nodiscard]] std::pair<Descriptor, std::string> read(const std::filesystem::path& path, std::size_t limitBytes);
    /// A JSON object, of any schema if none is given.
    [[nodiscard]] Document readDocument(const std::filesystem::path& path, std::string_view schema = {});

    /// Checks its descriptors, then its id, then derives it again. It may be of any kind, if none is given.
    [[nodiscard]] EvidencePtr validate(const std::filesystem::path& path, std::optional<Kind> kind = {});
    template <typename T>
    [[nodiscard]] std::shared_ptr<const T> valid(const std::filesystem::path& path)
    {
        return std::static_pointer_cast<const T>(validate(path, T::kKind));
    }
    /// The same, and accepted at decision grade.
    template <typename T>
    [[nodiscard]] std::shared_ptr<const T> reusable(const std::filesystem::path& path)
    {
        std::shared_ptr<const T> evidence = valid<T>(path);
        requireReusable(*evidence);
        return evidence;
    }

    static void requireReusable(const Evidence& evidence);

private:
    /// On all cores, as the outputs of a large capture take longer to hash than to derive.
    void hashAhead(std::span<const Binding> bindings);

    Progress m_progress;
    std::map<std::filesystem::path, std::string> m_substitutes;
    std::map<std::filesystem::path, Descriptor> m_described;
    std::map<std::filesystem::path, EvidencePtr> m_validated;
};

/// Absolute and free of links, as far as it exists.
[[nodiscard]] std::filesystem::path resolved(const std::filesystem::path& path);
[[nodiscard]] bool isInside(const std::filesystem::path& path, const std::filesystem::path& folder);

/// The file that a text of a document names, relative to that document. EV-PATH unless it is a regular file.
[[nodiscard]] std::filesystem::path fileNamedBy(const Field& path);
/// The same, and it must lie in the document's folder or below.
[[nodiscard]] std::filesystem::path attemptFileNamedBy(const Field& path);

} // namespace assay::ppu
