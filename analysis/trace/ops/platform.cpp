#include "analysis/trace/ops/platform.h"

#include "analysis/core/documents/json_file.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/trace/json/json_text.h"
#include "analysis/trace/resources.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace assay::trace {

namespace {

/// A number may be typed in quotes.
double positiveOrZero(const Field& value)
{
    const double number = value ? toDouble(trimmed(textOf(value.json().dump()))).value_or(0) : 0;
    return std::isfinite(number) ? std::max(number, 0.0) : 0;
}

double positive(const Field& value)
{
    value.under("bad_platform")
        .require(!value.json().is_null() && positiveOrZero(value) > 0,
                 "must be a number above 0, such as 3350 or 989.4");
    return positiveOrZero(value);
}

PlatformPtr platformIn(const Field& root)
{
    Platform platform{.name = std::string(trimmed(root["name"].string())),
                      .kind = root["kind"] ? root["kind"].string() : "user-supplied",
                      .source = root["source"] ? root["source"].string() : root.file().string(),
                      .bandwidthGbps = positive(root["mem_bw_gbps"]),
                      .memoryGb = positiveOrZero(root["memory_gb"])};
    for (const auto& [key, peak] : root["max_achievable_tflops"].members()) {
        const std::string spec = lowerCased(trimmed(key));
        peak.under("bad_platform")
            .require(spec.starts_with("matrix_") || spec.starts_with("vector_"),
                     "is no kind of peak. Those are named like matrix_bf16 or vector_fp32");
        // A part that lacks a precision may say so with null or 0.
        if (peak && peak.json() != 0) {
            platform.peakTflops[spec] = positive(peak);
        }
    }
    constexpr double kMostSms = 1e9;
    const Field match = root["match"];
    platform.match = {stringsIfAny(match["words"]), stringsIfAny(match["without"]),
                      std::llround(std::min(positiveOrZero(match["sms"]), kMostSms)),
                      stringIfAny(match["unnamed_arch"])};
    return std::make_shared<const Platform>(std::move(platform));
}

std::vector<std::string> wordsOf(std::string name)
{
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
    const std::vector<std::string_view> words = split(name, ' ');
    return {words.begin(), words.end()};
}

/// The size and the count of SMs turn away partitions and cut-down parts.
bool matches(const Platform& platform, const DeviceProperties& device)
{
    constexpr double kGibibyte = 1 << 30;
    constexpr double kMemoryTolerance = 0.1;

    const Platform::Match& match = platform.match;
    const std::vector<std::string> words = wordsOf(device.name);
    const auto has = [&](const std::string& word) { return std::ranges::count(words, word) > 0; };
    const bool isNamed = device.name.empty() || device.name == "AMD Radeon Graphics"
                             ? device.architecture == match.unnamedArchitecture
                             : std::ranges::all_of(match.words, has) && std::ranges::none_of(match.without, has);
    const double memoryGb = static_cast<double>(device.memoryBytes.value_or(0)) / kGibibyte;
    return isNamed && match.smCount > 0 && device.smCount == match.smCount &&
           std::abs(memoryGb - platform.memoryGb) <= kMemoryTolerance * platform.memoryGb;
}

auto named(std::string_view name)
{
    return [lower = lowerCased(trimmed(name))](const PlatformPtr& platform) {
        return lowerCased(platform->name) == lower;
    };
}

std::string describe(const PlatformChoice& choice)
{
    if (!choice.platform) {
        return choice.deviceModel.empty() ? "unknown (the trace names no GPU)"
                                          : fmt::format("unknown (no peaks are known for {})", choice.deviceModel);
    }
    const std::string recorded = choice.deviceModel.empty() ? "" : "; the trace names " + choice.deviceModel;
    return fmt::format("{} ({} peaks, {})", choice.platform->name, choice.platform->kind,
                       choice.isByUser ? "chosen by the user" + recorded : "from the trace");
}

} // namespace

std::filesystem::path platformsFolder()
{
    return configFolder() / "platforms";
}

Result<PlatformPtr> readPlatform(const std::filesystem::path& file)
{
    return readJsonFile(file, platformIn);
}

Result<std::vector<PlatformPtr>> knownPlatforms()
{
    std::vector<PlatformPtr> known;
    for (const Resource& resource : resourcesAt("platforms/")) {
        known.push_back(parseJson(resource.text, resource.path, platformIn).value());
    }
    for (const std::filesystem::path& file : filesIn(platformsFolder(), ".json")) {
        const Result<PlatformPtr> read = readPlatform(file);
        if (!read) {
            return Failure(read.error());
        }
        Platform platform = **read;
        if (const auto replaced = std::ranges::find_if(known, named(platform.name)); replaced != known.end()) {
            platform.match = platform.match.smCount > 0 ? platform.match : (*replaced)->match;
            platform.memoryGb = platform.memoryGb > 0 ? platform.memoryGb : (*replaced)->memoryGb;
            known.erase(replaced);
        }
        known.push_back(std::make_shared<const Platform>(std::move(platform)));
    }
    std::ranges::sort(known, {}, &Platform::name);
    return known;
}

Result<PlatformPtr> findPlatform(std::span<const PlatformPtr> known, const std::string& nameOrFile)
{
    if (const auto found = std::ranges::find_if(known, named(nameOrFile)); found != known.end()) {
        return *found;
    }
    if (std::error_code missing; std::filesystem::exists(nameOrFile, missing)) {
        return readPlatform(nameOrFile);
    }
    return failure("bad_platform", nameOrFile,
                   fmt::format("This is neither a file nor a platform. The platforms are: {}.",
                               fmt::join(known | std::views::transform(&Platform::name), ", ")));
}

std::vector<PlatformChoice> choosePlatforms(const TraceAnalysis& analysis, std::span<const PlatformPtr> known,
                                            const PlatformPtr& wanted)
{
    std::vector<PlatformChoice> choices;
    for (std::size_t index = 0; index < std::max<std::size_t>(analysis.devices.size(), 1); ++index) {
        const DeviceProperties device = analysis.metadata.propertiesOf(
            analysis.devices.empty() ? "" : analysis.trace->text(analysis.devices[index].pid));
        const auto found =
            std::ranges::find_if(known, [&](const PlatformPtr& platform) { return matches(*platform, device); });
        choices.push_back({wanted || found == known.end() ? wanted : *found, wanted != nullptr, device.name});
    }
    return choices;
}

std::string describe(std::span<const PlatformChoice> choices)
{
    std::vector<std::string> texts;
    for (const PlatformChoice& choice : choices) {
        if (std::string text = describe(choice); std::ranges::count(texts, text) == 0) {
            texts.push_back(std::move(text));
        }
    }
    return fmt::format("{}", fmt::join(texts, ", "));
}

bool isLimitedByLink(const Estimate& estimate, std::string_view category)
{
    return estimate.copiesOverLink || category == "CustomCollective" || category.starts_with("MoE_comm_");
}

std::optional<Roofline> rooflineOf(const Estimate& estimate, std::string_view category, const Platform& platform)
{
    constexpr double kFlopsPerNsAtOneTflops = 1e3;

    const double flops = estimate.flops.value_or(0);
    const double bytes = estimate.bytes.value_or(0);
    const auto peak = platform.peakTflops.find(estimate.spec);
    if (bytes <= 0 || (flops > 0 && peak == platform.peakTflops.end()) || isLimitedByLink(estimate, category)) {
        return std::nullopt;
    }
    const double computeNs = flops > 0 ? flops / (peak->second * kFlopsPerNsAtOneTflops) : 0;
    const double memoryNs = bytes / platform.bandwidthGbps;
    return Roofline{std::max(computeNs, memoryNs), computeNs >= memoryNs};
}

} // namespace assay::trace
