// A copy of the example's second run, which tests may change.
#pragma once

#include "analysis/llk/review/actions.h"
#include "tests/support/catch.h"
#include "tests/support/scratch.h"

namespace assay::llk {

template <typename T>
T valueOf(Result<T> result)
{
    INFO((result ? "" : describe(result.error())));
    REQUIRE(result);
    if constexpr (!std::is_void_v<T>) {
        return std::move(*result);
    }
}

/// The rule that refuses it; empty if none does.
template <typename T>
std::string refusalOf(const Result<T>& result)
{
    return result ? "" : result.error().rule;
}

inline const std::string kUnpack = "tt_llk_wormhole_b0/llk_lib/llk_unpack_tile.h";
inline const std::string kPack = "tt_llk_wormhole_b0/llk_lib/llk_pack_tile.h";

class Sample : public test::Scratch {
public:
    Sample()
    {
        std::filesystem::copy(test::sourceFile("resources/example/llk"), *this / "",
                              std::filesystem::copy_options::recursive);
    }

    [[nodiscard]] std::filesystem::path review() const { return *this / "second/review.wormhole.json"; }
    [[nodiscard]] std::filesystem::path audit() const { return *this / "second/audit.wormhole.json"; }
    [[nodiscard]] std::filesystem::path facts() const { return *this / "second/facts.wormhole.jsonl"; }
    [[nodiscard]] Run open() const { return valueOf(openRun({review()})); }

    /// A run of the same audit with no decision yet, past its preflight.
    [[nodiscard]] Run fresh(std::string_view name = "fresh.json", const std::filesystem::path& prior = {}) const
    {
        Run run = valueOf(openRun({.audit = audit(), .prior = prior}));
        run.files.review = *this / name;
        valueOf(commit(run, proceed("first", {{"isa-path", SourceState::Yes}})));
        return run;
    }

    void editSource(const std::string& file, std::string_view before, std::string_view after)
    {
        std::string text = test::contentOf(*this / "source" / file);
        REQUIRE(text.find(before) != std::string::npos);
        write("source/" + file, text.replace(text.find(before), before.size(), after));
    }
};

/// With all that any verdict needs.
inline Entry modelOf(Verdict verdict)
{
    return {.verdict = verdict, .safeBecause = "an assumption", .grounding = {{"isa-path", "revision"}}};
}

/// The id of the first candidate that has `part` in it.
inline std::string candidateWith(const Run& run, std::string_view part)
{
    const auto found = std::ranges::find_if(run.audit->findings,
                                            [&](const Finding& f) { return f.id.find(part) != std::string::npos; });
    REQUIRE(found != run.audit->findings.end());
    return found->id;
}

} // namespace assay::llk
