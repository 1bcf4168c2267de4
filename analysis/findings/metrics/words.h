// How the files of a report spell the values of each enumeration.
#pragma once

#include "analysis/core/words.h"
#include "analysis/findings/metrics/metrics.h"

namespace assay::findings {

constexpr auto wordsOf(Tier /*tag*/)
{
    return wordList("compute", "fusion", "system");
}

constexpr auto wordsOf(ComparisonScope /*tag*/)
{
    return wordList("standalone", "comparative");
}

constexpr auto wordsOf(Status /*tag*/)
{
    return wordList("OK", "NO_DATA", "ERROR");
}

constexpr auto wordsOf(Bound /*tag*/)
{
    return wordList("compute", "memory", "unknown", "unmodeled");
}

constexpr auto wordsOf(Method /*tag*/)
{
    return wordList("quantified", "heuristic", "mixed");
}

constexpr auto wordsOf(Confidence /*tag*/)
{
    return wordList("high", "medium", "low");
}

constexpr auto wordsOf(PlatformSource /*tag*/)
{
    return wordList("unknown", "trace", "user");
}

constexpr auto wordsOf(FusionPattern /*tag*/)
{
    return wordList("chain", "epilogue", "attention");
}

} // namespace assay::findings
