// The structure of a plan: its title, sections, fields and tables. It is read line by line in one pass, never fails,
// and refers to the text that it was made from.
#pragma once

#include "analysis/plan/ops/operator.h"
#include "analysis/plan/text/wording.h"

namespace assay::plan {

inline constexpr std::string_view kPlanSuffix = "_dist_op_plan.md";

/// The headings of a plan, in their order.
enum class Part : std::uint8_t {
    Interfaces,
    Platforms,
    MindSporeInterface,
    PyTorchInterface,
    LayoutRules,
    Dimensions,
    CacheValues,
    Constraints,
    Scenarios,
    Files,
    ClassFile,
    YamlFile,
    UnitTests,
    MindSporeTests,
    PyTorchTests,
    Other,
};

[[nodiscard]] Part interfacePart(Platform platform);
[[nodiscard]] Part testPart(Platform platform);
/// With its `#` signs. That of a file goes on after a colon.
[[nodiscard]] std::string headingOf(Part part, const Wording& wording);

struct Line {
    std::string_view text; ///< without its line break
    std::uint64_t number = 0;
    bool isFenced = false; ///< in a code block, or one of its fences
};

/// A field's value, or a cell.
struct Value {
    std::string_view text;
    std::uint64_t line = 0;

    [[nodiscard]] bool isOpen() const;
    /// Without backquotes.
    [[nodiscard]] std::string plain() const;
    [[nodiscard]] std::vector<std::string> backquoted() const;
};

struct PlanTable {
    std::vector<Value> header;
    std::vector<std::vector<Value>> rows; ///< none is shorter than the header
    std::uint64_t lastLine = 0;

    [[nodiscard]] std::vector<Value> column(std::string_view name) const;
};

/// "- `test_x` — description".
struct TestItem {
    std::string_view name;
    Value description;
};

struct Section {
    Part part = Part::Other;
    std::uint64_t line = 0;
    std::span<const Line> lines; ///< below the heading
    Wording wording;

    /// By the English of their name.
    [[nodiscard]] std::vector<Value> fields(std::string_view name) const;
    [[nodiscard]] std::optional<Value> field(std::string_view name) const;
    [[nodiscard]] std::vector<PlanTable> tables() const;
    /// Those of all its tables.
    [[nodiscard]] std::vector<std::vector<Value>> rows() const;
    [[nodiscard]] std::vector<TestItem> tests() const;
    [[nodiscard]] bool mentions(std::string_view text) const;
};

class Outline {
public:
    explicit Outline(std::string_view document);
    Outline(const Outline&) = delete;
    Outline& operator=(const Outline&) = delete;
    ~Outline() = default;

    /// The first; null if there is none.
    [[nodiscard]] const Section* section(Part part) const;
    [[nodiscard]] std::optional<Value> field(Part part, std::string_view name) const;
    /// Nothing if the field is missing or unknown.
    [[nodiscard]] std::optional<Scope> scope() const;
    /// That of the `assay-op` line.
    [[nodiscard]] Result<Call> call() const;

    /// `part` lies within the text.
    [[nodiscard]] TextEdit replacing(std::string_view part, std::string replacement) const;
    /// With the line break that the text uses.
    [[nodiscard]] TextEdit insertingAfter(std::uint64_t line, std::string_view newLine) const;

    std::string_view text;
    std::vector<Line> lines;
    std::vector<std::uint64_t> titleLines;
    std::string_view opName;
    Wording wording;
    std::optional<Value> callLine;
    std::vector<Section> sections;

private:
    void readLines();
    void readTitle();
    void readSections();
};

} // namespace assay::plan
