// All that a reviewer can do. Each gives an Edit, which `amend` or `commit` applies and checks against the rules.
#pragma once

#include "analysis/llk/review/run.h"

namespace assay::llk {

/// Lines that a person chose as evidence.
struct Quotation {
    std::string file;
    LineRange lines;
};

/// Who says what, and the lines that show it.
struct Statement {
    std::string by;
    std::string text;
    std::vector<Quotation> quotations;
};

[[nodiscard]] Signature signNow(std::string_view by);

/// The reviewer's choice. `sources` replace or join those of the review. What still holds of a prior run is carried
/// over.
[[nodiscard]] Edit proceed(std::string by, std::vector<SourceStatus> sources, std::optional<Mode> mode = {});

/// `model` gives the verdict and its grounds; without `candidates`, also the class and the site, and perhaps the entry
/// that it supersedes. Each entry cites the functions of its sites, and supersedes its candidate's live entry. It may
/// rank below that entry's effective verdict only with a quotation.
[[nodiscard]] Edit giveVerdict(Statement statement, Entry model, Texts candidates);

[[nodiscard]] Edit escalate(Statement statement, std::string entry, Verdict verdict);
/// ANNOTATED-SAFE, beside the flag. It supersedes the entry's live annotation, so it has to be confirmed anew.
[[nodiscard]] Edit annotate(Statement statement, std::string entry);
[[nodiscard]] Edit confirm(std::string by, std::string annotation);
/// A second person's check of an entry.
[[nodiscard]] Edit verify(std::string by, std::string entry);

/// To any state but unmet. Without authority, the entries that rest on it are escalated to UNCERTAIN. A seam that was
/// not proposed is added, if its id has the form ROW|FILE|FUNCTION|KEY.
[[nodiscard]] Edit decideSeam(Statement statement, std::string seam, SeamState state);

struct EmergentRace {
    std::string seam;
    std::string target;
    std::vector<ChainLink> chain;
    std::string fix;
};

/// Makes the seam unmet.
[[nodiscard]] Edit raiseEmergent(Statement statement, EmergentRace race);

[[nodiscard]] Edit markFiles(std::string by, Texts files, FileState state, std::string reason);
[[nodiscard]] Edit addBound(std::string text, std::vector<HazardClass> classes);
[[nodiscard]] Edit closeBound(Statement statement, std::string bound);
[[nodiscard]] Edit closeClass(HazardClass hazard, bool isClosed);
/// Refused while any rule is broken. Any later edit opens the review again.
[[nodiscard]] Edit finish();

/// Keeps what is about to be replaced in the history.
void remember(Review& review, const SeamRecord& seam);
void remember(Review& review, Remark remark);
[[nodiscard]] Remark remarkOn(const SeamRecord& seam);

} // namespace assay::llk
