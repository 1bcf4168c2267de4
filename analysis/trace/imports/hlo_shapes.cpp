#include "analysis/trace/imports/hlo_shapes.h"

#include "analysis/trace/imports/protobuf.h"

#include <fmt/format.h>

#include <unordered_map>
#include <vector>

namespace assay::trace::xprof {

namespace {

constexpr int kMostDepth = 8;
/// Of an instruction's operands, in all. Loops pass huge tuples around, which say nothing of a kernel.
constexpr std::size_t kMostShapeBytes = 4096;

/// By XLA's PrimitiveType.
constexpr auto kTypeNames = std::to_array<std::string_view>({"",
                                                             "bool",
                                                             "signed char",
                                                             "short int",
                                                             "int",
                                                             "long int",
                                                             "unsigned char",
                                                             "unsigned short",
                                                             "unsigned int",
                                                             "unsigned long",
                                                             "c10::Half",
                                                             "float",
                                                             "double",
                                                             "TensorList",
                                                             "",
                                                             "c10::complex<float>",
                                                             "c10::BFloat16",
                                                             "",
                                                             "c10::complex<double>",
                                                             "c10::Float8_e5m2",
                                                             "c10::Float8_e4m3fn"});

struct Shape {
    std::string dims;
    std::string type;
    std::vector<Shape> members;
};

std::string listOf(const std::vector<Shape>& shapes, std::string Shape::* part)
{
    std::string json = "[";
    for (const Shape& shape : shapes) {
        json += (json.size() > 1 ? "," : "") + shape.*part;
    }
    return json + ']';
}

Shape shapeOf(std::string_view message, int depth = 0)
{
    Shape shape{.type = "\"\""};
    std::vector<std::int64_t> dims;
    forEachField(message, [&](const ProtoField& field) {
        if (field.number == 2 && field.value < kTypeNames.size()) {
            shape.type = fmt::format("\"{}\"", kTypeNames.at(field.value));
        } else if (field.number == 3) {
            forEachVarint(field, [&](std::uint64_t extent) { dims.push_back(static_cast<std::int64_t>(extent)); });
        } else if (field.number == 4 && depth < kMostDepth) {
            shape.members.push_back(shapeOf(field.bytes, depth + 1));
        }
    });
    shape.dims =
        shape.members.empty() ? fmt::format("[{}]", fmt::join(dims, ",")) : listOf(shape.members, &Shape::dims);
    return shape;
}

void readComputation(std::string_view computation, HloInstructions& module)
{
    enum Field : std::uint8_t { Name = 1, Opcode = 2, Result = 3, Target = 28, Id = 35, Operands = 36 };
    constexpr std::uint32_t kInstructions = 2;
    std::unordered_map<std::uint64_t, Shape> results;
    forEachNumbered(computation, kInstructions, [&](std::string_view instruction) {
        const auto fields = fieldsOf<Id + 1>(instruction);
        results[fields[Id].value] = shapeOf(fields[Result].bytes);
    });
    forEachNumbered(computation, kInstructions, [&](std::string_view instruction) {
        std::vector<Shape> inputs;
        std::size_t shapeBytes = 0;
        const auto addInput = [&](std::uint64_t id) {
            const auto found = results.find(id);
            shapeBytes += found == results.end() ? kMostShapeBytes : found->second.dims.size();
            if (shapeBytes < kMostShapeBytes) {
                inputs.push_back({found->second.dims, found->second.type});
            }
        };
        forEachField(instruction, [&](const ProtoField& field) {
            if (field.number == Operands) {
                forEachVarint(field, addInput);
            }
        });
        const auto fields = fieldsOf<Id + 1>(instruction);
        const Shape result = shapeOf(fields[Result].bytes);
        const std::vector<Shape> outputs = result.members.empty() ? std::vector{result} : result.members;
        const bool areKnown = shapeBytes < kMostShapeBytes;
        module[std::string(fields[Name].bytes)] = {std::string(fields[Opcode].bytes),
                                                   std::string(fields[Target].bytes),
                                                   areKnown ? listOf(inputs, &Shape::dims) : "",
                                                   areKnown ? listOf(inputs, &Shape::type) : "",
                                                   listOf(outputs, &Shape::dims),
                                                   listOf(outputs, &Shape::type)};
    });
}

} // namespace

HloInstructions readHloModule(std::string_view proto)
{
    HloInstructions module;
    const bool isSound = attempt([&] {
        forEachNumbered(fieldsOf<2>(proto)[1].bytes, 3,
                        [&](std::string_view computation) { readComputation(computation, module); });
    });
    return isSound ? module : HloInstructions();
}

} // namespace assay::trace::xprof
