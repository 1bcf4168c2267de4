#include "analysis/core/io/sha256.h"

#include "analysis/core/io/input_file.h"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>

namespace assay {

Sha256::Sha256()
    : m_context(EVP_MD_CTX_new(), EVP_MD_CTX_free)
{
    EVP_DigestInit_ex(m_context.get(), EVP_sha256(), nullptr);
}

void Sha256::add(std::string_view bytes)
{
    EVP_DigestUpdate(m_context.get(), bytes.data(), bytes.size());
}

std::string Sha256::finish()
{
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    EVP_DigestFinal_ex(m_context.get(), digest.data(), nullptr);
    return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string sha256Of(std::string_view bytes)
{
    Sha256 hash;
    hash.add(bytes);
    return hash.finish();
}

Result<std::string> sha256OfFile(const std::filesystem::path& path, const Progress& progress)
{
    const auto file = InputFile::open(path, progress);
    if (!file) {
        return Failure(file.error());
    }
    Sha256 hash;
    std::vector<char> buffer(std::size_t{256} << 10);
    for (std::size_t filled = buffer.size(); filled == buffer.size();) {
        const Result<std::size_t> count = (*file)->read(buffer);
        if (!count) {
            return Failure(count.error());
        }
        filled = *count;
        hash.add({buffer.data(), filled});
        progress.report("Hashing", (*file)->fractionRead());
    }
    return hash.finish();
}

} // namespace assay
