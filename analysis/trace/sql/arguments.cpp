#include "analysis/core/text.h"
#include "analysis/trace/json/json_text.h"
#include "analysis/trace/sql/relations.h"

namespace assay::trace::sql {

const std::vector<Argument>& ArgumentSource::of(EventId event)
{
    if (std::exchange(m_event, event) != event) {
        const bool hasEnd = std::ranges::binary_search(m_trace.ends, event, {}, &Flow::from);
        m_arguments = hasEnd ? m_trace.argumentsOf(event) : m_reader.of(event);
    }
    return m_arguments;
}

Cell ArgumentSource::valueOf(EventId event, std::string_view key)
{
    if (event == m_event || !m_trace.ends.empty()) {
        const std::vector<Argument>& all = of(event);
        const auto found = std::ranges::find(all, key, &Argument::key);
        return found == all.end() ? Cell() : cellOfJson(found->json);
    }
    const std::string json = jsonOf(key);
    return cellOfJson(m_reader.pick(event, std::array{std::string_view(json)}).front());
}

Cell cellOfJson(std::string_view json)
{
    if (json.empty() || json == "null") {
        return {};
    }
    if (json == "true" || json == "false") {
        return json == "true";
    }
    if (const std::optional<std::int64_t> integer = toInteger(json)) {
        return *integer;
    }
    // An integer beyond 64 bits keeps its digits.
    const bool isReal = isJsonNumber(json) && json.find_first_of(".eE") != std::string_view::npos;
    return isReal ? numberOrBlank(toDouble(json)) : textOf(json);
}

} // namespace assay::trace::sql
