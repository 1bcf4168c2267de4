// Reading a JSON or YAML document so that every complaint names its rule, file, field and line.
//
// A reader states what it needs, and the first thing that is not so ends it:
//
//     return readTree(path).and_then([](const Tree& tree) {
//         return orRejection([&] { return Launch{tree.root()["kernel"].text(), tree.root()["blocks"].integer(1)}; });
//     });
#pragma once

#include "analysis/core/diagnostic.h"

#include <nlohmann/json_fwd.hpp>

#include <limits>
#include <memory>

namespace assay {

using Json = nlohmann::ordered_json;

/// Ends a reader. It never leaves the analysis layer: `orRejection` turns it into a Result.
struct Rejection {
    Diagnostic error;
};

[[noreturn]] void reject(std::string_view rule, const std::filesystem::path& file, std::string message,
                         const Place& place = {});

/// The other way round.
template <typename T>
T orReject(Result<T> result)
{
    if (!result) {
        throw Rejection{std::move(result.error())};
    }
    if constexpr (!std::is_void_v<T>) {
        return *std::move(result);
    }
}

template <typename Work>
[[nodiscard]] Result<std::invoke_result_t<Work>> orRejection(const Work& work)
{
    try {
        if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
            work();
            return {};
        } else {
            return work();
        }
    } catch (Rejection& rejection) {
        return Failure(std::move(rejection.error));
    }
}

struct TreeData;

/// A place in a Tree, which must outlive it. It may be absent. An accessor rejects a value of another type.
class Field {
public:
    Field(const TreeData& tree, const Json* value, std::string_view rule);

    /// The same place, with another rule for the complaints about it and its parts. The text must outlive it.
    [[nodiscard]] Field under(std::string_view rule) const;

    [[nodiscard]] bool exists() const { return m_value != nullptr; }
    /// Whether it exists and is not null.
    explicit operator bool() const;

    /// Absent if this is absent or null, or has no such key.
    [[nodiscard]] Field operator[](std::string_view key) const;
    [[nodiscard]] std::vector<std::pair<std::string_view, Field>> members() const;
    [[nodiscard]] std::vector<Field> items() const;
    /// None if it is absent or null.
    [[nodiscard]] std::vector<Field> itemsIfAny() const { return *this ? items() : std::vector<Field>(); }

    [[nodiscard]] const Json& json() const;
    [[nodiscard]] const std::string& string() const;
    /// A string that is not blank.
    [[nodiscard]] const std::string& text() const;
    [[nodiscard]] std::vector<std::string> texts() const;
    [[nodiscard]] bool boolean() const;
    [[nodiscard]] double number() const;
    [[nodiscard]] double positiveNumber() const;
    [[nodiscard]] std::int64_t integer(std::int64_t least = std::numeric_limits<std::int64_t>::min(),
                                       std::int64_t most = std::numeric_limits<std::int64_t>::max()) const;
    [[nodiscard]] std::uint64_t unsignedInteger() const;
    /// The index of the word that it is.
    [[nodiscard]] std::size_t oneOf(std::span<const std::string_view> words) const;
    /// For an enum that has the order of `words`.
    template <typename Enum>
    [[nodiscard]] Enum as(std::span<const std::string_view> words) const
    {
        return static_cast<Enum>(oneOf(words));
    }

    /// "owners[2].block"; empty at the root.
    [[nodiscard]] std::string name() const;
    /// That of the nearest value around it, if it is absent.
    [[nodiscard]] std::uint64_t line() const;
    [[nodiscard]] const std::filesystem::path& file() const;

    /// At this place, under its rule, with the message as it is.
    [[nodiscard]] Diagnostic problem(std::string message, Severity severity = Severity::Error) const;
    /// The message is the field's name and then `complaint`, such as "must not be empty".
    [[noreturn]] void reject(std::string_view complaint) const;
    void require(bool holds, std::string_view complaint) const;

private:
    const TreeData* m_tree;
    const Json* m_value;
    const Json* m_nearest; ///< m_value, or else the innermost value around it
    std::string m_missing; ///< the keys from there to here
    std::string_view m_rule;
};

/// A parsed document. Copies share it, and any thread may read it.
class Tree {
public:
    explicit Tree(std::shared_ptr<const TreeData> data)
        : m_data(std::move(data))
    {
    }

    [[nodiscard]] Field root(std::string_view rule = "bad_document") const;
    [[nodiscard]] const Json& json() const;
    [[nodiscard]] const std::filesystem::path& file() const;

private:
    std::shared_ptr<const TreeData> m_data;
};

enum class RepeatedKeys : std::uint8_t { Refuse, LastWins };

/// These refuse a document that nests over 256 deep. `file` is for messages.
[[nodiscard]] Result<Tree> parseJsonTree(std::string_view text, const std::filesystem::path& file,
                                         RepeatedKeys repeats = RepeatedKeys::Refuse);
/// One document, with the plain scalars of YAML 1.2: `no` and a date are strings. Aliases may expand to 64 MiB.
[[nodiscard]] Result<Tree> parseYamlTree(std::string_view text, const std::filesystem::path& file,
                                         RepeatedKeys repeats = RepeatedKeys::Refuse);
/// The same, but every scalar that is not empty stays the text that was written.
[[nodiscard]] Result<Tree> parseYamlTexts(std::string_view text, const std::filesystem::path& file,
                                          RepeatedKeys repeats = RepeatedKeys::Refuse);
/// As YAML if the file's name ends in .yaml or .yml, and otherwise as JSON.
[[nodiscard]] Result<Tree> parseTree(std::string_view text, const std::filesystem::path& file);
[[nodiscard]] Result<Tree> readTree(const std::filesystem::path& file);
[[nodiscard]] bool isYamlName(const std::filesystem::path& file);

} // namespace assay
