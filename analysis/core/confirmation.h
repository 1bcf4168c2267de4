// A person's word on something that they saw. It is void once that has changed.
#pragma once

#include <string>

namespace assay {

struct Confirmation {
    std::string by;
    std::string at; ///< as `nowUtc` gives it
    std::string reason;
    std::string sha256; ///< of what they saw

    [[nodiscard]] bool holdsFor(std::string_view currentSha256) const { return sha256 == currentSha256; }
};

/// "2027-01-02T14:30:00Z".
[[nodiscard]] std::string nowUtc();
/// To offer as the name of whoever decides: the account's full name, or else its login.
[[nodiscard]] std::string userName();

} // namespace assay
