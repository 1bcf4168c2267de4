// What the result of every step has in common: it binds its inputs by hash, and is sealed into a document that can be
// derived again from them.
#pragma once

#include "analysis/core/progress.h"
#include "analysis/core/words.h"
#include "analysis/ppu/evidence/identity.h"

#include <map>

namespace assay::ppu {

enum class Kind : std::uint8_t {
    Receipt,
    Extraction,
    Comparison,
    Calibration,
    Envelope,
    Measurement,
    CriticalPath,
    Joint
};

enum class Grade : std::uint8_t { Diagnostic, Decision };
inline constexpr auto kGradeWords = std::to_array<std::string_view>({"diagnostic", "decision"});

/// For what a shared reader refuses, and one of this area's rules names.
template <typename T>
T orReject(Result<T> result, std::string_view rule)
{
    if (!result && result.error().rule != kCancelled) {
        result.error().rule = rule;
    }
    return assay::orReject(std::move(result));
}
using assay::orReject;

inline void stopIfCancelled(const Progress& progress)
{
    if (progress.isCancelled()) {
        throw Rejection{cancelled().value()};
    }
}

struct Descriptor {
    std::filesystem::path path; ///< absolute, with no link in it
    std::string sha256;
    std::uint64_t sizeBytes = 0;
    std::string declaredPath; ///< these two only of a declared file
    std::string identity;

    /// For a document in `folder`.
    [[nodiscard]] Json json(const std::filesystem::path& folder) const;
    /// The same without its paths.
    [[nodiscard]] Json view() const;
};

[[nodiscard]] Json jsonOf(std::span<const Descriptor> descriptors, const std::filesystem::path& folder);

struct Evidence;

/// A file that a step writes beside its document. It can be huge, so it is made an item at a time.
struct SideOutput {
    std::string key; ///< under `outputs`
    std::string suffix;
    std::size_t count = 0;

    /// For JSON: its text, in which the list `listKey`, if there is one, is still empty.
    std::string head;
    std::string listKey;
    std::function<void(std::size_t item, std::string& out)> writeItem;

    /// For CSV.
    std::vector<std::string_view> columns;
    std::function<void(std::size_t row, std::vector<std::string>& cells)> fillRow;
};

struct Evidence {
    Evidence() = default;
    Evidence(const Evidence&) = delete;
    Evidence& operator=(const Evidence&) = delete;
    virtual ~Evidence() = default;

    [[nodiscard]] virtual Kind kind() const = 0;
    /// Its document for `folder`, without the id and the payload.
    [[nodiscard]] virtual Json body(const std::filesystem::path& folder) const = 0;
    /// Adds what the payload holds and the document does not.
    virtual void completePayload(Json& /*payload*/) const {}
    /// They refer to this object.
    [[nodiscard]] virtual std::vector<SideOutput> sideOutputs() const { return {}; }

    [[nodiscard]] bool isAccepted() const;
    /// Whether it may enter a comparison, an envelope, a merge or the journal.
    [[nodiscard]] bool isReusable() const { return isAccepted() && grade == Grade::Decision; }
    /// "accepted" or "warning".
    [[nodiscard]] std::string_view status() const { return isAccepted() ? "accepted" : "warning"; }
    /// The status, and the messages by severity.
    [[nodiscard]] Json validationJson() const;
    /// The descriptors of the side outputs.
    [[nodiscard]] Json outputsJson(const std::filesystem::path& folder) const;

    void remark(std::string_view rule, Severity severity, const std::filesystem::path& about, std::string message);
    void bind(const Descriptor& input) { bound.push_back(input); }
    /// It, its outputs and all that it binds.
    void bind(const Evidence& input);

    Grade grade = Grade::Decision;
    std::string kernelSha256;
    Identity identity;
    std::vector<Diagnostic> problems; ///< warnings and notes
    std::vector<Descriptor> bound;    ///< every input, direct or not

    // Known once it has been stored or validated.
    Descriptor file;
    std::string id;
    std::map<std::string, Descriptor> outputs;
};

using EvidencePtr = std::shared_ptr<const Evidence>;

/// Gives a result type its kind.
template <Kind Own>
struct EvidenceOf : Evidence {
    static constexpr Kind kKind = Own;
    [[nodiscard]] Kind kind() const final { return Own; }
};

} // namespace assay::ppu
