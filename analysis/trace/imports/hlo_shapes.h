// What XLA's compiled modules say of each operation: its opcode and the shapes that go in and come out.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace assay::trace::xprof {

struct HloInstruction {
    std::string opcode;
    std::string target; ///< of a custom call
    // JSON arrays with an item for each operand, or for each member of the result. Types have PyTorch's names.
    std::string inputDims;
    std::string inputTypes;
    std::string outputDims;
    std::string outputTypes;
};

using HloInstructions = std::map<std::string, HloInstruction, std::less<>>;

/// The instructions of an HloProto by name; none if it is damaged.
[[nodiscard]] HloInstructions readHloModule(std::string_view proto);

} // namespace assay::trace::xprof
