#include "analysis/plan/gate.h"

#include "analysis/core/documents/field.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/text.h"
#include "analysis/plan/check/check.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::plan {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kSchema = "assay.plan-confirmation/1";

} // namespace

std::string_view nameOf(GateState state)
{
    constexpr auto kNames = std::to_array<std::string_view>({"invalid", "open", "awaiting", "stale", "confirmed"});
    return kNames[static_cast<std::size_t>(state)];
}

GateState Gate::state() const
{
    if (errorCount() > 0) {
        return GateState::Invalid;
    }
    if (!openItems().empty()) {
        return GateState::Open;
    }
    if (!record) {
        return GateState::Awaiting;
    }
    return record->holdsFor(sha256) ? GateState::Confirmed : GateState::Stale;
}

std::vector<Diagnostic> Gate::openItems() const
{
    std::vector<Diagnostic> items;
    std::ranges::copy_if(problems, std::back_inserter(items),
                         [](const Diagnostic& problem) { return problem.rule == kOpenItemRule; });
    return items;
}

std::size_t Gate::errorCount() const
{
    return static_cast<std::size_t>(std::ranges::count(problems, Severity::Error, &Diagnostic::severity));
}

Verdict Gate::verdict() const
{
    const std::string who =
        record ? fmt::format("{}{}{}", printable(record->by), record->at.empty() ? "" : " at ", printable(record->at))
               : "";
    const std::string voided =
        record && !record->holdsFor(sha256) ? fmt::format(" The confirmation by {} is void.", who) : "";
    switch (state()) {
    case GateState::Invalid:
        return {"Invalid: " + countOf(errorCount(), "error"), "It cannot be confirmed until it has none." + voided};
    case GateState::Open:
        return {"Open: " + countOf(openItems().size(), "item"),
                "It cannot be confirmed until each is answered." + voided};
    case GateState::Awaiting:
        return {"Awaiting confirmation",
                "It has no error and no open item. No code is written until a person confirms it."};
    case GateState::Stale:
        return {"Stale: edited since it was confirmed", std::string(trimmed(voided))};
    case GateState::Confirmed:
        break;
    }
    return {"Confirmed by " + who, "Next, outside Assay: implement and test, commit, and watch CI."};
}

fs::path recordFileOf(const fs::path& plan)
{
    return fs::path(plan).replace_extension(".confirm.json");
}

std::optional<Confirmation> readRecord(const fs::path& plan)
{
    const fs::path file = recordFileOf(plan);
    if (!isRegularFile(file)) {
        return std::nullopt;
    }
    const Result<Confirmation> record = orRejection([&] {
        const Tree tree = orReject(readTree(file));
        const Field root = tree.root();
        const auto textAt = [&](std::string_view key) { return root[key] ? root[key].string() : ""; };
        root.require(textAt("schema") == kSchema, "has another schema");
        return Confirmation{
            .by = root["confirmed_by"].text(), .at = textAt("confirmed_at"), .sha256 = textAt("plan_sha256")};
    });
    return record ? std::optional(*record) : std::nullopt;
}

Result<Gate> gateOf(std::string_view bytes, const fs::path& plan)
{
    return decodeText(plan, bytes).map([&](const std::string& text) {
        return Gate{sha256Of(bytes), checkPlan(text, plan), readRecord(plan)};
    });
}

Result<Gate> readGate(const fs::path& plan)
{
    return readBytes(plan).and_then([&](const std::string& bytes) { return gateOf(bytes, plan); });
}

Result<Gate> confirmPlan(const fs::path& plan, std::string_view name, std::string_view hash)
{
    return orRejection([&] {
        const std::string digits = lowerCased(trimmed(hash));
        if (trimmed(name).empty()) {
            reject("no_name", plan, "A confirmation needs the name of whoever gives it.");
        }
        if (digits.size() < kLeastHashDigits) {
            reject("short_hash", plan,
                   fmt::format("Give at least {} leading digits of the plan's SHA-256.", kLeastHashDigits));
        }
        Gate gate = orReject(readGate(plan));
        if (!gate.sha256.starts_with(digits)) {
            reject("wrong_hash", plan, "That is not the plan's present hash. It may have been edited: read it again.");
        }
        if (gate.state() <= GateState::Open) {
            reject(nameOf(gate.state()), plan, gate.verdict().headline + ". " + gate.verdict().explanation);
        }
        const Confirmation& record =
            gate.record.emplace(Confirmation{.by = std::string(trimmed(name)), .at = nowUtc(), .sha256 = gate.sha256});
        const Json json{{"schema", kSchema},
                        {"plan_sha256", record.sha256},
                        {"confirmed_by", record.by},
                        {"confirmed_at", record.at}};
        orReject(saveFile(recordFileOf(plan), json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n"));
        return gate;
    });
}

} // namespace assay::plan
