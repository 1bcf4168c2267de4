#include "analysis/core/documents/tree_builder.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"

#include <fmt/format.h>
#include <yaml.h>

#include <cmath>

namespace assay {

namespace {

constexpr std::string_view kBadYaml = "bad_yaml";

std::string textOf(const yaml_char_t* text)
{
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

Json plainScalar(std::string_view text)
{
    if (text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL") {
        return nullptr;
    }
    const bool isTrue = text == "true" || text == "True" || text == "TRUE";
    if (isTrue || text == "false" || text == "False" || text == "FALSE") {
        return isTrue;
    }
    const std::string_view digits = text.substr(text.starts_with('+') ? 1 : 0);
    if (const std::optional<std::int64_t> integer = toInteger(digits)) {
        return *integer;
    }
    const std::optional<double> real = toDouble(digits);
    return real && std::isfinite(*real) ? Json(*real) : Json(text);
}

enum class Scalars : std::uint8_t { Typed, Texts };

class YamlReader {
public:
    YamlReader(std::string_view text, const std::filesystem::path& file, RepeatedKeys repeats, Scalars scalars)
        : m_file(file)
        , m_scalars(scalars)
        , m_builder(file, repeats)
    {
        yaml_parser_initialize(&m_parser);
        yaml_parser_set_input_string(&m_parser, reinterpret_cast<const yaml_char_t*>(text.empty() ? "" : text.data()),
                                     text.size());
    }
    YamlReader(const YamlReader&) = delete;
    YamlReader& operator=(const YamlReader&) = delete;
    ~YamlReader()
    {
        yaml_event_delete(&m_event);
        yaml_parser_delete(&m_parser);
    }

    Tree read()
    {
        while (m_event.type != YAML_STREAM_END_EVENT) {
            yaml_event_delete(&m_event);
            if (yaml_parser_parse(&m_parser, &m_event) == 0) {
                m_line = static_cast<std::uint32_t>(m_parser.problem_mark.line + 1);
                refuse(fmt::format("The file is not valid YAML: {}.",
                                   m_parser.problem != nullptr ? m_parser.problem : "it is too large"));
            }
            m_line = static_cast<std::uint32_t>(m_event.start_mark.line + 1);
            take();
        }
        if (!m_hasDocument) {
            m_builder.scalar(nullptr, 1);
        }
        return m_builder.finish();
    }

private:
    [[noreturn]] void refuse(std::string message, std::string_view rule = kBadYaml) const
    {
        reject(rule, m_file, std::move(message), {.line = m_line});
    }

    void take()
    {
        switch (m_event.type) {
        case YAML_DOCUMENT_START_EVENT:
            if (std::exchange(m_hasDocument, true)) {
                refuse("A second YAML document starts here, and the file may hold only one.");
            }
            break;
        case YAML_SCALAR_EVENT:
            takeScalar();
            break;
        case YAML_SEQUENCE_START_EVENT:
            open(Json::array(), m_event.data.sequence_start.anchor);
            break;
        case YAML_MAPPING_START_EVENT:
            open(Json::object(), m_event.data.mapping_start.anchor);
            break;
        case YAML_SEQUENCE_END_EVENT:
        case YAML_MAPPING_END_EVENT:
            remember(m_openAnchors.back(), m_builder.close());
            m_openAnchors.pop_back();
            break;
        case YAML_ALIAS_EVENT:
            takeAlias();
            break;
        default:
            break;
        }
    }

    void takeScalar()
    {
        const auto& scalar = m_event.data.scalar;
        const std::string_view text(reinterpret_cast<const char*>(scalar.value), scalar.length);
        if (m_builder.wantsKey()) {
            m_builder.key(std::string(text), m_line);
        } else {
            const bool isTyped = scalar.plain_implicit != 0 && (m_scalars == Scalars::Typed || text.empty());
            remember(textOf(scalar.anchor), m_builder.scalar(isTyped ? plainScalar(text) : Json(text), m_line));
        }
    }

    void refuseAsKey() const
    {
        if (m_builder.wantsKey()) {
            refuse("A key must be text, not a list, a mapping or an alias.");
        }
    }

    void open(Json container, const yaml_char_t* anchor)
    {
        refuseAsKey();
        m_builder.open(std::move(container), m_line);
        m_openAnchors.push_back(textOf(anchor));
    }

    void remember(const std::string& anchor, const Json& value)
    {
        if (!anchor.empty()) {
            charge(value);
            m_anchors[anchor] = value;
        }
    }

    void takeAlias()
    {
        refuseAsKey();
        const std::string name = textOf(m_event.data.alias.anchor);
        const auto anchor = m_anchors.find(name);
        if (anchor == m_anchors.end()) {
            refuse(fmt::format("No finished value has the anchor \"{}\".", printable(name)));
        }
        charge(anchor->second);
        replay(anchor->second);
    }

    /// Counts a copy of `value` against the limit.
    void charge(const Json& value)
    {
        m_copiedBytes += sizeof(Json) + (value.is_string() ? value.get_ref<const std::string&>().size() : 0);
        for (auto part = value.begin(); value.is_structured() && part != value.end(); ++part) {
            m_copiedBytes += value.is_object() ? part.key().size() : 0;
            charge(*part);
        }
        if (m_copiedBytes > kDocumentLimitBytes) {
            refuse("The aliases of this file expand to over 64 MiB.", "too_large");
        }
    }

    void replay(const Json& value)
    {
        if (!value.is_structured()) {
            m_builder.scalar(value, m_line);
            return;
        }
        m_builder.open(Json(value.type()), m_line);
        for (auto part = value.begin(); part != value.end(); ++part) {
            if (value.is_object()) {
                m_builder.key(part.key(), m_line);
            }
            replay(*part);
        }
        m_builder.close();
    }

    const std::filesystem::path& m_file;
    Scalars m_scalars;
    TreeBuilder m_builder;
    yaml_parser_t m_parser{};
    yaml_event_t m_event{};
    std::uint32_t m_line = 1;
    bool m_hasDocument = false;
    std::vector<std::string> m_openAnchors;
    std::unordered_map<std::string, Json> m_anchors;
    std::size_t m_copiedBytes = 0;
};

} // namespace

Result<Tree> parseYamlTree(std::string_view text, const std::filesystem::path& file, RepeatedKeys repeats)
{
    return orRejection([&] { return YamlReader(text, file, repeats, Scalars::Typed).read(); });
}

Result<Tree> parseYamlTexts(std::string_view text, const std::filesystem::path& file, RepeatedKeys repeats)
{
    return orRejection([&] { return YamlReader(text, file, repeats, Scalars::Texts).read(); });
}

} // namespace assay
