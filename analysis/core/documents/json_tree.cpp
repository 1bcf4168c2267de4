#include "analysis/core/documents/tree_builder.h"

#include <fmt/format.h>

namespace assay {

namespace {

/// The parser's events do not say where they are, so its input counts the lines that it has left behind.
struct CountingInput {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    struct Lines {
        std::uint32_t read = 1;
        std::uint32_t ofToken = 1; ///< a number ends only at the character after it, which may start a line
    };

    const char* at = nullptr;
    Lines* lines = nullptr;

    reference operator*() const { return *at; }
    CountingInput& operator++()
    {
        lines->ofToken = lines->read;
        lines->read += *at++ == '\n' ? 1 : 0;
        return *this;
    }
    bool operator==(const CountingInput& other) const { return at == other.at; }
};

class Events final : public nlohmann::json_sax<Json> {
public:
    Events(const std::filesystem::path& file, TreeBuilder& builder, const std::uint32_t& line)
        : m_file(file)
        , m_builder(builder)
        , m_line(line)
    {
    }

    bool null() override { return scalar(nullptr); }
    bool boolean(bool value) override { return scalar(value); }
    bool number_integer(std::int64_t value) override { return scalar(value); }
    bool number_unsigned(std::uint64_t value) override { return scalar(value); }
    bool number_float(double value, const std::string& /*digits*/) override { return scalar(value); }
    bool string(std::string& value) override { return scalar(value); }
    bool binary(Json::binary_t& /*bytes*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
    bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
    bool end_object() override { return m_builder.close().is_object(); }
    bool end_array() override { return m_builder.close().is_array(); }

    bool key(std::string& name) override
    {
        m_builder.key(name, m_line);
        return true;
    }

    bool parse_error(std::size_t /*byte*/, const std::string& /*token*/, const Json::exception& error) override
    {
        constexpr std::size_t kLongestCause = 300; // it quotes the last token, which can be the whole file
        const std::string_view message = error.what();
        reject("bad_json", m_file,
               fmt::format("The file is not valid JSON: {}.", message.substr(message.find(' ') + 1, kLongestCause)),
               {.line = m_line});
    }

private:
    bool scalar(Json value)
    {
        m_builder.scalar(std::move(value), m_line);
        return true;
    }

    bool open(Json container)
    {
        m_builder.open(std::move(container), m_line);
        return true;
    }

    const std::filesystem::path& m_file;
    TreeBuilder& m_builder;
    const std::uint32_t& m_line;
};

} // namespace

Result<Tree> parseJsonTree(std::string_view text, const std::filesystem::path& file, RepeatedKeys repeats)
{
    return orRejection([&] {
        CountingInput::Lines lines;
        TreeBuilder builder(file, repeats);
        Events events(file, builder, lines.ofToken);
        Json::sax_parse(CountingInput{text.begin(), &lines}, CountingInput{text.end(), &lines}, &events);
        return builder.finish();
    });
}

} // namespace assay
