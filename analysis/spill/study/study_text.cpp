#include "analysis/spill/study/study_text.h"

#include <nlohmann/json.hpp>

namespace assay::spill {

namespace {

constexpr std::size_t kLineWidth = 100;

std::string dumped(const Json& scalar)
{
    return scalar.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// `indent` is that of its last line; without one it has a single line.
void write(std::string& out, const Json& value, std::optional<std::size_t> indent)
{
    if (!value.is_structured() || value.empty()) {
        out += dumped(value);
        return;
    }
    if (indent && std::ranges::none_of(value, &Json::is_structured)) {
        std::string line;
        write(line, value, std::nullopt);
        if (line.size() + *indent <= kLineWidth || (value.is_array() && value.front().is_number())) {
            out += line;
            return;
        }
    }
    const auto breakLine = [&](std::size_t deeper) { out += indent ? '\n' + std::string(*indent + deeper, ' ') : ""; };
    out += value.is_array() ? '[' : '{';
    for (auto part = value.begin(); part != value.end(); ++part) {
        if (part != value.begin()) {
            out += indent ? "," : ", ";
        }
        breakLine(2);
        out += value.is_object() ? dumped(part.key()) + ": " : "";
        write(out, *part, indent ? std::optional(*indent + 2) : std::nullopt);
    }
    breakLine(0);
    out += value.is_array() ? ']' : '}';
}

} // namespace

std::string laidOut(const Json& value)
{
    std::string text;
    write(text, value, 0);
    return text + '\n';
}

Json jsonOf(Value value)
{
    const Cell cell = cellOf(value);
    if (const auto* whole = std::get_if<std::int64_t>(&cell)) {
        return *whole;
    }
    return value ? Json(*value) : Json();
}

} // namespace assay::spill
