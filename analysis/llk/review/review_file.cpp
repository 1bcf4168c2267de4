// Each record lists its keys once, for the KeyReader and the KeyWriter alike.
#include "analysis/core/documents/field.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/llk/review/review.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <chrono>
#include <set>

namespace assay::llk {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kFormRule = "M00";

enum class Need : std::uint8_t { Required, Optional };
using enum Need;

void keys(auto& a, Site& site)
{
    a("file", site.file);
    a("line", site.line);
}

/// Where a rule of its own asks for them, they are optional here.
void keys(auto& a, Signature& signature, Need need = Optional)
{
    a("by", signature.by, need);
    a("at", signature.at, need);
    const std::string_view at = signature.at;
    const auto isBelow = [&](std::size_t from, std::uint64_t limit) {
        return static_cast<std::uint64_t>(toInteger(at.substr(from, 2)).value_or(-1)) < limit;
    };
    a.require("at",
              at.empty() || (at.size() == 20 && dayOf(at) && at[10] == 'T' && at[13] == ':' && at[16] == ':' &&
                             at[19] == 'Z' && isBelow(11, 24) && isBelow(14, 60) && isBelow(17, 61)),
              "must be a time such as 2026-09-01T10:00:00Z");
}

void keys(auto& a, Carried& carried)
{
    a("run", carried.run);
    a("at", carried.at, Optional);
}

void keys(auto& a, Citation& citation)
{
    a("file", citation.file);
    a("from", citation.lines.from);
    a("to", citation.lines.to);
    a.require("from", citation.lines.from >= 1 && citation.lines.from <= citation.lines.to, "must be from 1 to `to`");
    a("sha256", citation.sha256);
    a("text", citation.text, Optional);
    a("automatic", citation.isAutomatic, Optional);
}

void keys(auto& a, Grounding& grounding)
{
    a("source", grounding.source);
    a("revision", grounding.revision, Optional);
    a("date", grounding.date, Optional);
    a("reverified", grounding.reverified, Optional);
}

void keys(auto& a, Entry& entry)
{
    a("id", entry.id);
    a("class", entry.hazard);
    a("candidate", entry.candidate, Optional);
    a("site", entry.site);
    a("verdict", entry.verdict);
    a.require("verdict", entry.verdict < Verdict::EmergentRace, "belongs in a join record, not in an entry");
    a("text", entry.text);
    keys(a, entry.author, Required);
    a("safe_because", entry.safeBecause, Optional);
    a("seams", entry.seams, Optional);
    a("grounding", entry.grounding, Optional);
    a("cites", entry.cites, Optional);
    a("fix", entry.fix, Optional);
    a("perf", entry.perf, Optional);
    a("value_gated", entry.isValueGated, Optional);
    a("reachability", entry.reachability, Optional);
    a("verified", entry.verified, Optional);
    a.require("verified", !entry.verified || !(entry.verified->by.empty() || entry.verified->at.empty()),
              "needs `by` and `at`");
    a("supersedes", entry.supersedes, Optional);
    a("seen", entry.seen, Optional);
    a("carried", entry.carried, Optional);
}

void keys(auto& a, SeamRecord& seam)
{
    a("id", seam.id);
    a("row", seam.row);
    a("state", seam.state);
    a("text", seam.text, Optional);
    a("cites", seam.cites, Optional);
    keys(a, seam.author);
    a("seen", seam.seen, Optional);
    a("carried", seam.carried, Optional);
}

void keys(auto& a, ChainLink& link)
{
    a("class", link.hazard);
    keys(a, link.site);
    a("resource", link.resource);
    a("guarantee", link.guarantee);
}

void keys(auto& a, Join& join)
{
    a("id", join.id);
    a("type", join.type);
    a("target", join.target);
    a("verdict", join.verdict);
    a("text", join.text);
    keys(a, join.author, Required);
    a("seam", join.seam, Optional);
    a("chain", join.chain, Optional);
    a("fix", join.fix, Optional);
    a("cites", join.cites, Optional);
    a("confirmed", join.confirmed, Optional);
    a("supersedes", join.supersedes, Optional);
    a("carried", join.carried, Optional);
}

void keys(auto& a, Bound& bound)
{
    a("id", bound.id);
    a("text", bound.text);
    a("classes", bound.classes);
    a("closer", bound.closer, Optional);
    a("closed", bound.isClosed);
}

void keys(auto& a, SourceStatus& source)
{
    a("id", source.id);
    a("state", source.state);
    a("note", source.note, Optional);
}

void keys(auto& a, Preflight& preflight)
{
    a("sources", preflight.sources);
    a("choice", preflight.choice, Optional);
    keys(a, preflight.author);
}

void keys(auto& a, ClassState& state)
{
    a("candidates", state.candidates);
    a("closed", state.isClosed);
}

void keys(auto& a, LedgerRow& row)
{
    a("file", row.file);
    a("state", row.state);
    a("reason", row.reason, Optional);
    keys(a, row.author);
    a("sha256", row.sha256, Optional);
}

void keys(auto& a, Ledger& ledger)
{
    a("roots", ledger.roots);
    a("files", ledger.files);
}

void keys(auto& a, ReconcileRow& row)
{
    a("prior", row.prior);
    a("outcome", row.outcome);
    a("entry", row.entry, Optional);
    a("cites", row.cites, Optional);
}

void keys(auto& a, Remark& remark)
{
    a("subject", remark.subject);
    a("text", remark.text);
    keys(a, remark.author);
    a("cites", remark.cites, Optional);
}

void keys(auto& a, ReviewInputs& inputs)
{
    a("audit", inputs.audit, Optional);
    a("source", inputs.source, Optional);
    a("prior", inputs.prior, Optional);
}

void keys(auto& a, Per<HazardClass, std::optional<ClassState>>& classes)
{
    for (const HazardClass hazard : every<HazardClass>()) {
        a(wordOf(hazard), classes[hazard], Optional);
    }
    a.refuseOthers("is none of the nine classes");
}

void keys(auto& a, Review& review)
{
    std::string format(kReviewFormat);
    a("format", format);
    a.require("format", format == kReviewFormat,
              fmt::format("must be {}; a later one needs a newer Assay", kReviewFormat));
    a("run", review.run);
    a("arch", review.arch);
    a("mode", review.mode);
    a("status", review.status);
    a("inputs", review.inputs, Optional);
    a("preflight", review.preflight);
    a("classes", review.classes);
    a("entries", review.entries);
    a("seams", review.seams);
    a("join", review.joins);
    a("bounds", review.bounds);
    a("ledger", review.ledger);
    a("reconcile", review.reconcile, Optional);
    a("history", review.history, Optional);
}

/// A fault ends only the reading of its own value, so that all are reported.
class KeyReader {
public:
    KeyReader(Field object, std::vector<Diagnostic>& faults)
        : m_object(std::move(object))
        , m_faults(faults)
    {
    }

    template <typename T>
    void operator()(std::string_view key, T& value, Need need = Required)
    {
        m_known.push_back(key);
        const Field field = m_object[key];
        if constexpr (std::is_same_v<T, std::string>) {
            attempt([&] { value = need == Required ? field.text() : field ? field.string() : ""; });
        } else if (need == Required || field) {
            attempt([&] { read(value, field); });
        }
    }

    void require(std::string_view key, bool holds, std::string_view complaint)
    {
        attempt([&] { m_object[key].require(holds, complaint); });
    }

    void refuseOthers(std::string_view complaint)
    {
        for (const auto& [key, value] : m_object.members()) {
            require(key, isIn(key, m_known), complaint);
        }
    }

    template <typename Record>
        requires std::is_class_v<Record>
    void read(Record& record, const Field& field)
    {
        const auto members = field.members();
        KeyReader reader(field, m_faults);
        keys(reader, record);
        if constexpr (requires { record.origin; }) {
            nlohmann::json unknown;
            for (const auto& [key, value] : members) {
                if (!isIn(key, reader.m_known)) {
                    unknown[std::string(key)] = value.json();
                }
            }
            record.origin = {field.line(), unknown.is_null() ? "" : unknown.dump()};
        }
    }

    void attempt(const std::function<void()>& work)
    {
        if (Result<> outcome = orRejection(work); !outcome) {
            m_faults.push_back(std::move(outcome.error()));
        }
    }

private:
    static void read(std::string& text, const Field& field) { text = field.text(); }
    static void read(bool& truth, const Field& field) { truth = field.boolean(); }
    static void read(std::uint32_t& count, const Field& field)
    {
        count = static_cast<std::uint32_t>(field.integer(0, kNoRow - 1));
    }

    static void read(LooseValue& value, const Field& field)
    {
        const Json& json = field.json();
        value = json.is_string() ? LooseValue{json.get<std::string>()}
                                 : LooseValue{json == false || json.empty() ? "" : json.dump(), json.dump()};
    }

    template <typename Enum>
        requires std::is_enum_v<Enum>
    static void read(Enum& value, const Field& field)
    {
        value = field.as<Enum>(kWords<Enum>);
    }

    template <typename T>
    void read(std::optional<T>& value, const Field& field)
    {
        read(value.emplace(), field);
    }

    template <typename T>
    void read(std::vector<T>& list, const Field& field)
    {
        std::set<std::string> ids;
        for (const Field& item : field.items()) {
            attempt([&] {
                read(list.emplace_back(), item);
                if constexpr (requires { list.back().id; }) {
                    item["id"].require(list.back().id.empty() || ids.insert(list.back().id).second,
                                       "is in the list twice");
                }
            });
        }
    }

    Field m_object;
    std::vector<Diagnostic>& m_faults;
    std::vector<std::string_view> m_known;
};

struct KeyWriter {
    Json object = Json::object();

    template <typename T>
    void operator()(std::string_view key, T& value, Need need = Required)
    {
        if (need == Required || value != T()) {
            object[std::string(key)] = toJson(value);
        }
    }

    static void require(std::string_view /*key*/, bool /*holds*/, std::string_view /*complaint*/) {}
    static void refuseOthers(std::string_view /*complaint*/) {}

    template <typename T>
    static Json toJson(T& value)
    {
        if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
            return value;
        } else if constexpr (std::is_enum_v<T>) {
            return wordOf(value);
        } else {
            KeyWriter writer;
            keys(writer, value);
            if constexpr (requires { value.origin; }) {
                writer.object.update(Json::parse(value.origin.unknownKeys.empty() ? "{}" : value.origin.unknownKeys));
            }
            return std::move(writer.object);
        }
    }

    static Json toJson(LooseValue& value) { return value.json.empty() ? Json(value.text) : Json::parse(value.json); }

    template <typename T>
    static Json toJson(std::optional<T>& value)
    {
        return value ? toJson(*value) : Json();
    }

    template <typename T>
    static Json toJson(std::vector<T>& list)
    {
        Json array = Json::array();
        for (T& item : list) {
            array.push_back(toJson(item));
        }
        return array;
    }
};

} // namespace

std::string reviewName(Arch arch)
{
    return fmt::format("review.{}.json", wordOf(arch));
}

bool looksLikeReview(std::string_view head)
{
    return trimmed(head).starts_with('{') && (contains(head, "\"assay-llk-review") || contains(head, "\"preflight\"") ||
                                              (contains(head, "\"cfg-word-overlap\"") && contains(head, "\"closed\"")));
}

Result<Review> parseReview(std::string_view text, const fs::path& file, std::vector<Diagnostic>* faults)
{
    std::vector<Diagnostic> found;
    Review review;
    if (const Result<Tree> tree = parseJsonTree(text, file)) {
        KeyReader reader(tree->root(kFormRule), found);
        reader.attempt([&] { reader.read(review, tree->root(kFormRule)); });
    } else {
        found.emplace_back(tree.error()).rule = kFormRule;
    }
    if (faults != nullptr) {
        *faults = found;
    }
    return found.empty() ? Result<Review>(std::move(review)) : Failure(found.front());
}

Result<Review> readReview(const fs::path& file, std::vector<Diagnostic>* faults)
{
    return readTextFile(file).and_then([&](std::string_view text) { return parseReview(text, file, faults); });
}

std::string reviewText(const Review& review)
{
    Review copy = review;
    return KeyWriter::toJson(copy).dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::optional<std::int64_t> dayOf(std::string_view date)
{
    using namespace std::chrono;
    if (date.size() < 10 || date[4] != '-' || date[7] != '-') {
        return {};
    }
    const auto number = [&](std::size_t from, std::size_t length) {
        return static_cast<unsigned>(std::max<std::int64_t>(toInteger(date.substr(from, length)).value_or(0), 0));
    };
    const year_month_day parsed{year(static_cast<int>(number(0, 4))), month(number(5, 2)), day(number(8, 2))};
    return parsed.ok() && number(0, 4) > 0 ? std::optional(sys_days(parsed).time_since_epoch().count()) : std::nullopt;
}

} // namespace assay::llk
