#include "analysis/core/documents/json_file.h"
#include "analysis/findings/layout.h"
#include "analysis/findings/metrics/json_report_fields.h"
#include "analysis/findings/metrics/words.h"

#include <nlohmann/json.hpp>

namespace assay::findings {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kBadDocument = "bad_document";

/// Fills what `fields` lists.
class Reader {
public:
    explicit Reader(Field object)
        : m_object(std::move(object))
    {
    }

    template <typename T>
    static void read(const Field& field, T& value)
    {
        if constexpr (Worded<T>) {
            value = field.as<T>(kWords<T>);
        } else if constexpr (std::is_enum_v<T>) {
            value = static_cast<T>(wholeNumber<std::underlying_type_t<T>>(field));
        } else if constexpr (std::same_as<T, bool>) {
            value = field.boolean();
        } else if constexpr (std::integral<T>) {
            value = wholeNumber<T>(field);
        } else if constexpr (std::floating_point<T>) {
            value = field.number();
        } else if constexpr (std::same_as<T, std::string>) {
            value = field.string();
        } else {
            Reader reader(field);
            fields(reader, value);
        }
    }
    static void read(const Field& field, Cell& cell) { cell = cellOf(field.json()); }
    template <typename T>
    static void read(const Field& field, std::optional<T>& value)
    {
        T made{};
        read(field, made);
        value = std::move(made);
    }
    template <typename T>
    static void read(const Field& field, std::vector<T>& items)
    {
        for (const Field& item : field.items()) {
            read(item, items.emplace_back());
        }
    }
    template <typename T>
    static void read(const Field& field, std::map<std::string, T>& entries)
    {
        for (const auto& [key, item] : field.members()) {
            read(item, entries[std::string(key)]);
        }
    }

    void operator()(std::string_view name, auto& value) const
    {
        if (const Field field = m_object[name]) {
            read(field, value);
        }
    }
    void required(std::string_view name, auto& value) const { read(m_object[name], value); }
    void ifAny(std::string_view name, auto& value) const { (*this)(name, value); }
    void derived(std::string_view /*name*/, const auto& /*value*/) const {}
    void choice(std::string_view name, bool& value, const char* yes, const char* /*no*/) const
    {
        value = m_object[name].json() == yes;
    }
    void inlined(std::string_view name, auto& value) const
    {
        if (m_object[name]) {
            read(m_object, value);
        }
    }
    void object(std::string_view name, const auto& list) const
    {
        if (const Field field = m_object[name]) {
            Reader inner(field);
            list(inner);
        }
    }
    void extras(Extras& all, std::initializer_list<std::string_view> names) const
    {
        for (const auto& [name, field] : m_object.members()) {
            if (names.size() == 0 || std::ranges::count(names, name) > 0) {
                gather(field, Json::json_pointer() / std::string(name), all);
            }
        }
    }

private:
    /// Python writes a count that went through a data frame as 3.0.
    template <std::integral T>
    static T wholeNumber(const Field& field)
    {
        constexpr double kMost = std::min(static_cast<double>(std::numeric_limits<T>::max()), 0x1p62);
        const double number = field.number();
        field.require(number >= (std::is_signed_v<T> ? -kMost : 0) && number <= kMost, "is out of range");
        return field.json().get<T>();
    }

    static Cell cellOf(const Json& json)
    {
        if (json.is_number()) {
            return json.is_number_float() ? Cell(json.get<double>()) : Cell(json.get<std::int64_t>());
        }
        if (json.is_boolean()) {
            return json.get<bool>();
        }
        return json.is_string() ? Cell(json.get<std::string>()) : Cell();
    }

    static void gather(const Field& field, const Json::json_pointer& at, Extras& all)
    {
        const Json& json = field.json();
        if (json.empty() || json.is_primitive()) {
            all[at.to_string()] = cellOf(json);
        } else if (json.is_object()) {
            for (const auto& [name, member] : field.members()) {
                gather(member, at / std::string(name), all);
            }
        } else {
            for (std::size_t index = 0; const Field& item : field.items()) {
                gather(item, at / index++, all);
            }
        }
    }

    Field m_object;
};

template <typename T>
Result<T> readAs(const fs::path& file, T value = {})
{
    return readJsonFile(file, [&](const Field& root) {
        Reader::read(root, value);
        return std::move(value);
    });
}

/// TraceLens does not say which operation a member is, but its name and time tell.
Result<> tieMembers(CategoryMetrics& category, const fs::path& file)
{
    std::multimap<std::pair<std::string_view, double>, std::size_t> untied;
    for (const Operation& op : category.operations) {
        untied.emplace(std::pair<std::string_view, double>(op.name, op.timeMs), untied.size());
    }
    for (Finding& finding : category.findings) {
        for (Estimate& member : finding.members) {
            if (const auto [first, last] = untied.equal_range({member.operation, member.timeMs});
                !member.operationIndex && first != last) {
                member.operationIndex = untied.extract(first).mapped();
            }
        }
        const auto isTied = [&](const Estimate& member) {
            return member.operationIndex && *member.operationIndex < category.operations.size();
        };
        if (finding.members.empty() || !std::ranges::all_of(finding.members, isTied)) {
            return failure(kBadDocument, file, "A finding has no members, or one that is not among the operations.");
        }
        finding.library = finding.library.empty() ? kUnknownLibrary : finding.library;
    }
    return {};
}

Result<> readCompute(const fs::path& file, std::string_view key, Metrics& metrics)
{
    return readAs(file, CategoryMetrics{std::string(key)}).and_then([&](CategoryMetrics category) {
        if (category.status != Status::Ok) {
            category.findings.clear();
        }
        return tieMembers(category, file).map([&] { metrics.categories.push_back(std::move(category)); });
    });
}

template <typename T>
Result<> readInto(const fs::path& file, T& target)
{
    return readAs<T>(file).map([&](T value) { target = std::move(value); });
}

} // namespace

Result<Metrics> readMetrics(const fs::path& folder)
{
    Result<Manifest> manifest = readManifest(folder);
    Result<Priorities> priorities = readAs<Priorities>(folder / kPrioritiesFile);
    if (!manifest || !priorities) {
        return Failure(manifest ? priorities.error() : manifest.error());
    }
    Metrics metrics{.manifest = std::move(*manifest), .priorities = std::move(*priorities)};
    for (const ManifestEntry& entry : metrics.manifest.categories) {
        const Tier tier = tierOf(entry.key);
        if (const Result<> read = readCategory(folder, entry.key, tier, metrics); !read && tier == Tier::Compute) {
            metrics.categories.push_back({entry.key, Status::Error, read.error().message});
        } else if (!read) {
            return Failure(read.error());
        }
    }
    if (metrics.manifest.entryOf(kTransfersKey) == nullptr) {
        metrics.transfers = readAs<TransferMetrics>(folder / metricsFileOf(kTransfersKey)).value_or(TransferMetrics());
    }
    metrics.fusion.scope = metrics.fusion.scope.value_or(metrics.manifest.scope);
    std::ranges::sort(metrics.categories, {}, [](const CategoryMetrics& each) { return metricsFileOf(each.key); });
    return metrics;
}

Result<Manifest> readManifest(const fs::path& folder)
{
    const fs::path file = folder / kManifestFile;
    return readAs<Manifest>(file).and_then([&](Manifest manifest) -> Result<Manifest> {
        for (ManifestEntry& entry : manifest.categories) {
            if (containsAny(entry.key, {"/", "\\"}) || entry.key != printable(entry.key)) {
                return failure(kBadDocument, file, fmt::format("'{}' cannot be the name of a category.", entry.key));
            }
            entry.displayName = entry.displayName.empty() ? entry.key : entry.displayName;
        }
        return manifest;
    });
}

Result<> readCategory(const fs::path& folder, std::string_view category, Tier tier, Metrics& metrics)
{
    const fs::path file = folder / metricsFileOf(category);
    if (tier == Tier::System) {
        return category == kIdleKey ? readInto(file, metrics.idle) : readInto(file, metrics.transfers);
    }
    return tier == Tier::Fusion ? readInto(file, metrics.fusion) : readCompute(file, category, metrics);
}

Result<TransferMetrics> readTransferData(const fs::path& file)
{
    return readJsonFile(file, [](const Field& root) {
        const auto totalMs = [&](std::string_view summary) {
            root[summary].require(root[summary].exists(), "is missing");
            const Field total = root[summary]["total_time_us"];
            return roundedMs(total ? total.number() : 0);
        };
        TransferMetrics found;
        Reader::read(root, found);
        found.copyMs = totalMs("memcpy_summary");
        found.collectiveMs = totalMs("nccl_summary");
        return found;
    });
}

Result<ModelFacts> readModelFacts(const fs::path& folder)
{
    std::error_code missing;
    return fs::exists(folder / kModelFile, missing) ? readAs<ModelFacts>(folder / kModelFile) : ModelFacts();
}

} // namespace assay::findings
