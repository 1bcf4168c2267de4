// The commands of `assay-cli plan`, and the options that several of them take.
#pragma once

#include "analysis/plan/case_json.h"
#include "analysis/plan/sources/checkouts.h"
#include "app/cli/make_command.h"

namespace assay::cli {

[[nodiscard]] std::vector<Command> sourceCommands();
[[nodiscard]] std::vector<Command> shardingCommands();
[[nodiscard]] std::vector<Command> planFileCommands();

[[nodiscard]] std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second);

// The functions of these reject what they cannot use.

struct CheckoutArguments {
    std::string mindSpore;
    std::string pyTorch;
    std::string hyperParallel;

    [[nodiscard]] std::vector<Option> options();
    /// Those that are given or, if none is, those that are remembered.
    [[nodiscard]] plan::CheckoutPaths paths() const;
    [[nodiscard]] plan::Checkouts index() const { return orReject(plan::indexCheckouts(paths())); }
};

struct CallArguments {
    std::vector<std::string> shapeTexts;
    std::vector<std::string> attributeTexts;

    [[nodiscard]] std::vector<Option> options();
    [[nodiscard]] std::vector<plan::Shape> shapes() const;
    [[nodiscard]] plan::Attributes attributes() const;
};

struct LayoutArguments {
    std::string meshText;
    std::vector<std::string> layoutTexts;

    [[nodiscard]] Option meshOption();
    [[nodiscard]] Option layoutOption();
    /// Without --mesh, that of the file, or else two ranks.
    [[nodiscard]] plan::Mesh mesh(const plan::CaseFile& file) const;
    /// Without --layout, those of the file.
    [[nodiscard]] std::vector<plan::Layout> inputs(const plan::CaseFile& file) const;
};

/// One for each of the shapes.
[[nodiscard]] std::vector<plan::Layout> parseLayouts(const std::vector<std::string>& texts,
                                                     const std::vector<plan::Shape>& shapes, const plan::Mesh& mesh);
[[nodiscard]] Diagnostic problemOf(const plan::Refusal& refusal);

} // namespace assay::cli
