#include "analysis/core/documents/document_kind.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/spill/paths.h"
#include "analysis/spill/study/study.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <unordered_map>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kMalformed = "ST01";

/// A value with others beneath it: the first that exists counts, and objects merge key by key.
class Layers {
public:
    explicit Layers(std::vector<Field> fields)
        : m_fields(std::move(fields))
    {
    }

    /// A null that is given hides what lies beneath it.
    [[nodiscard]] const Field& top() const
    {
        const auto found = std::ranges::find_if(m_fields, &Field::exists);
        return found != m_fields.end() ? *found : m_fields.front();
    }

    [[nodiscard]] Layers operator[](std::string_view key) const
    {
        std::vector<Field> parts;
        for (const Field& field : visible()) {
            parts.push_back(field[key]);
        }
        return Layers(std::move(parts));
    }

    [[nodiscard]] Layers over(const Field& beneath) const
    {
        Layers all = *this;
        all.m_fields.push_back(beneath);
        return all;
    }

    /// Without those that are null.
    [[nodiscard]] std::map<std::string_view, Field> members() const
    {
        std::map<std::string_view, Field> all;
        for (const Field& field : visible()) {
            for (auto& member : field ? field.members() : decltype(field.members())()) {
                all.insert(std::move(member));
            }
        }
        std::erase_if(all, [](const auto& member) { return !member.second; });
        return all;
    }

private:
    [[nodiscard]] std::span<const Field> visible() const
    {
        const auto null = std::ranges::find_if(m_fields, [](const Field& field) { return field.exists() && !field; });
        return {m_fields.begin(), null != m_fields.end() ? null + 1 : null};
    }

    std::vector<Field> m_fields;
};

std::string textIfAny(const Field& field)
{
    return field ? field.string() : "";
}

double amountIn(const Field& field)
{
    field.require(field.number() >= 0, "must not be negative");
    return field.number();
}

Value amountIfAny(const Field& field)
{
    return field ? Value(amountIn(field)) : Value();
}

template <typename Enum>
Enum wordIn(const Field& field)
{
    return field.as<Enum>(kWords<Enum>);
}

Check checkIn(const Layers& fields)
{
    Check check{.kind = wordIn<Check::Kind>(fields["kind"].top()),
                .isInteger = fields["integer"].top() && fields["integer"].top().boolean(),
                .subnormalsFlushed = amountIfAny(fields["subnormals_flushed"].top())};
    const auto amount = [&](std::string_view key, Check::Kind neededBy) {
        return check.kind == neededBy ? amountIn(fields[key].top()) : amountIfAny(fields[key].top()).value_or(0);
    };
    check.mismatches = amount("mismatches", Check::Kind::Bitwise);
    check.nonfinite = amount("nonfinite", Check::Kind::Tolerance);
    check.maxAbsError = amount("max_abs_err", Check::Kind::Tolerance);
    check.maxRelError = amount("max_rel_err", Check::Kind::Tolerance);
    check.atol = amount("atol", Check::Kind::Tolerance);
    check.rtol = amount("rtol", Check::Kind::Tolerance);
    return check;
}

Timings timingsIn(const Layers& fields)
{
    Timings timings{.warmup = amountIfAny(fields["warmup"].top())};
    for (const Field& sample : fields["timings_us"].top().itemsIfAny()) {
        timings.samplesUs.push_back(sample.under("ST05").positiveNumber());
    }
    if (fields["check"].top()) {
        timings.check = checkIn(fields["check"]);
    }
    return timings;
}

Environment environmentIn(const Layers& fields)
{
    Environment environment{.smCount = amountIfAny(fields["sm_count"].top())};
    for (const EnvironmentText& text : kEnvironmentTexts) {
        environment.*text.member = textIfAny(fields[text.key].top());
    }
    fields["clocks"].top().require(std::ranges::count(wordList("", "locked", "free"), environment.clocks) > 0,
                                   "must be locked or free");
    if (const Field bareMetal = fields["bare_metal"].top()) {
        environment.isBareMetal = bareMetal.boolean();
    }
    for (const auto& [name, value] : fields["env"].members()) {
        environment.variables.emplace(name, value.string());
    }
    return environment;
}

/// The ids of one list.
class Ids {
public:
    explicit Ids(std::string_view noun)
        : m_noun(noun)
    {
    }

    const std::string& add(const Field& id)
    {
        id.under("ST02").require(m_indices.emplace(id.text(), m_indices.size()).second,
                                 fmt::format("is \"{}\", as is that of an earlier {}", printable(id.text()), m_noun));
        return id.text();
    }

    [[nodiscard]] std::size_t find(const Field& reference) const
    {
        const auto found = m_indices.find(reference.text());
        if (found == m_indices.end()) {
            reference.under("ST03").reject(
                fmt::format("is \"{}\", and no {} has that id", printable(reference.text()), m_noun));
        }
        return found->second;
    }

private:
    std::string_view m_noun;
    std::unordered_map<std::string, std::size_t> m_indices;
};

class StudyReader {
public:
    explicit StudyReader(Study& study)
        : m_study(study)
        , m_root(study.tree.root(kMalformed))
    {
    }

    void read()
    {
        m_root["schema"].require(m_root["schema"].string() == kStudySchema,
                                 fmt::format("must be \"{}\", the newest that this release reads", kStudySchema));
        m_study.name = m_root["name"].text();
        m_study.templateName = textIfAny(m_root["template"]);
        m_study.hasSessionDrift = m_root["session_drift"] && m_root["session_drift"].boolean();
        std::ignore = m_root["environment"].members();
        std::ignore = environmentIn(Layers({m_root["environment"]}));
        std::ranges::for_each(m_root["variants"].items(), [this](const Field& field) { readVariant(field); });
        std::ranges::for_each(m_root["sweeps"].itemsIfAny(), [this](const Field& field) { readSweep(field); });
        readComparisons();
        readSources();
    }

private:
    [[nodiscard]] fs::path pathIn(const Field& field) const
    {
        field.under("ST04").require(staysInside(m_study.folder(), field.text()),
                                    "must be a relative path that stays inside the study's folder");
        return fs::path(field.text()).lexically_normal();
    }

    [[nodiscard]] std::vector<VariantId> variantsIn(std::span<const Field> references) const
    {
        std::vector<VariantId> variants;
        std::ranges::transform(references, std::back_inserter(variants),
                               [this](const Field& id) { return m_variants.find(id); });
        return variants;
    }

    void readVariant(const Field& own)
    {
        const Layers fields({own, m_root["defaults"]});
        Variant variant{.id = m_variants.add(own["id"]),
                        .kernel = fields["kernel"].top().text(),
                        .workload = fields["workload"].top().text(),
                        .backend = wordIn<Backend>(fields["backend"].top()),
                        .environment = environmentIn(fields["environment"].over(m_root["environment"])),
                        .shape = {.dynamicSmem = amountIfAny(fields["dynamic_smem"].top())},
                        .timings = timingsIn(fields),
                        .binarySha256 = textIfAny(fields["binary_sha256"].top()),
                        .line = own.line()};
        for (const auto& [name, value] : fields["knobs"].members()) {
            value.require(value.json().is_number() || value.json().is_string(), "must be a number or a string");
            variant.knobs.emplace(name, value.json().is_number() ? plainText(value.number()) : value.string());
        }
        if (const Field block = fields["block"].top()) {
            variant.shape.threads = block.positiveNumber();
        }
        if (const Field expected = fields["expect_class"].top()) {
            variant.expectedClass = wordIn<LocalClass>(expected);
        }
        if (const std::string failed = textIfAny(fields["failed"].top()); !failed.empty()) {
            variant.failed = failed;
        }
        for (const auto& [name, path] : fields["files"].members()) {
            const std::optional<Role> role = fromWord<Role>(name);
            path.require(role.has_value(), fmt::format("is none of {}", fmt::join(kWords<Role>, ", ")));
            variant.files[role.value_or(Role())] = pathIn(path);
        }
        m_study.variants.push_back(std::move(variant));
    }

    void readSweep(const Field& field)
    {
        const std::vector<Field> references = field["variants"].items();
        const Sweep& sweep =
            m_study.sweeps.emplace_back(Sweep{m_sweeps.add(field["id"]), field["knob"].text(), variantsIn(references),
                                              amountIfAny(field["max_spill"]), field.line()});
        std::vector<bool> isListed(m_study.variants.size());
        for (std::size_t at = 0; at < references.size(); ++at) {
            const VariantId variant = sweep.variants[at];
            references[at].under("ST02").require(!isListed[variant], "is in the sweep twice");
            references[at].require(std::isfinite(toDouble(m_study.variants[variant].knob(sweep.knob)).value_or(NAN)),
                                   fmt::format("has no number for the knob \"{}\"", printable(sweep.knob)));
            isListed[variant] = true;
        }
    }

    void readComparisons()
    {
        Ids pairs("pair");
        for (const Field& field : m_root["pairs"].itemsIfAny()) {
            m_study.pairs.push_back({pairs.add(field["id"]), field["factor"].text(), m_variants.find(field["a"]),
                                     m_variants.find(field["b"]), field.line()});
        }
        Ids motifs("motif");
        for (const Field& field : m_root["motifs"].itemsIfAny()) {
            m_study.motifs.push_back({motifs.add(field["id"]), wordIn<MotifKind>(field["motif"]),
                                      m_sweeps.find(field["sweep"]), m_variants.find(field["variant"]),
                                      field["at"].number(), std::string(trimmed(textIfAny(field["explanation"]))),
                                      field.line()});
        }
        Ids figures("figure");
        for (const Field& field : m_root["figures"].itemsIfAny()) {
            m_study.figures.push_back({figures.add(field["id"]), pathIn(field["file"]),
                                       variantsIn(field["variants"].itemsIfAny()), field.line()});
        }
    }

    /// Those that are listed, and the files of the folder that a command names.
    void readSources()
    {
        std::vector<fs::path>& sources = m_study.sources;
        for (const Field& field : m_root["sources"].itemsIfAny()) {
            sources.push_back(pathIn(field));
        }
        const Json steps =
            m_root["run"] && m_root["run"].json().is_object() ? m_root["run"].json().value("steps", Json()) : Json();
        for (const Json& step : steps) {
            for (const Json& argument : step) {
                const fs::path path = argument.is_string() ? argument.get<std::string>() : "";
                if (isRegularFile(m_study.folder() / path) && staysInside(m_study.folder(), path)) {
                    sources.push_back(path.lexically_normal());
                }
            }
        }
        std::ranges::sort(sources);
        sources.erase(std::ranges::unique(sources).begin(), sources.end());
    }

    Study& m_study;
    Field m_root;
    Ids m_variants{"variant"};
    Ids m_sweeps{"sweep"};
};

Diagnostic asMalformed(Diagnostic error)
{
    error.rule = error.rule == "io" || error.rule == "too_large" ? error.rule : kMalformed;
    return error;
}

/// JSON has no word for a number that is not finite, though Python writes some. Among timings they are ST05.
Diagnostic asSyntaxError(Diagnostic error, std::string_view text)
{
    const std::vector<std::string_view> lines = split(text, '\n');
    const std::string_view line =
        error.place.line && *error.place.line <= lines.size() ? lines[*error.place.line - 1] : "";
    const std::size_t word = std::min({line.find("NaN"), line.find("Infinity"), line.find("e999")});
    const std::string_view before = word != std::string_view::npos ? std::string_view(text.data(), &line[word]) : "";
    const std::size_t list = before.rfind("\"timings_us\"");
    if (list != std::string_view::npos && !contains(before.substr(list), "]")) {
        return {"ST05", Severity::Error, "A timing must be finite and positive.", error.file, error.place};
    }
    return asMalformed(std::move(error));
}

} // namespace

bool looksLikeStudy(const fs::path& file)
{
    // A writer that sorts keys puts the schema after much else.
    const std::string head = headOf(file, file.filename() == kStudyFileName ? kDocumentLimitBytes : 1 << 18);
    const bool hasItsFields =
        contains(head, "\"variants\"") && contains(head, "\"workload\"") && contains(head, "\"backend\"");
    return (trimmed(head).starts_with('{') || file.extension() == ".json") &&
           (contains(head, "\"assay.spill-study/") || hasItsFields) && !contains(head, "\"assay.spill-report/") &&
           !contains(head, "\"assay.spill-bundle/") && !contains(head, "\"traceEvents\"");
}

fs::path studyFileAt(const fs::path& path)
{
    return normalPath(isFolder(path) ? path / kStudyFileName : path);
}

Result<Study> parseStudy(std::string text, const fs::path& file)
{
    Result<Tree> tree = parseJsonTree(text, file);
    if (!tree) {
        return Failure(asSyntaxError(tree.error(), text));
    }
    return orRejection([&] {
        Study study{*tree, file, std::move(text)};
        StudyReader(study).read();
        return study;
    });
}

Result<Study> readStudy(const fs::path& path)
{
    const fs::path file = studyFileAt(path);
    return readTextFile(file).map_error(asMalformed).and_then([&](std::string text) {
        return parseStudy(std::move(text), file);
    });
}

Result<Timings> parseTimings(std::string_view json, const fs::path& file)
{
    return orRejection([&] {
        const Tree tree = orReject(parseJsonTree(json, file));
        const Field root = tree.root(kMalformed);
        root["timings_us"].require(!root["timings_us"].items().empty(), "must not be empty");
        return timingsIn(Layers({root}));
    });
}

} // namespace assay::spill
