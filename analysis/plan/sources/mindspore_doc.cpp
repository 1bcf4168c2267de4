#include "analysis/core/text.h"
#include "analysis/plan/sources/mindspore.h"

#include <re2/re2.h>

namespace assay::plan {

namespace {

using Lines = std::span<const std::string_view>;

std::size_t indentOf(std::string_view line)
{
    return line.find_first_not_of(" \t\r");
}

/// How many of the lines are the first and what is indented below it.
std::size_t blockLength(Lines lines)
{
    std::size_t length = 1;
    for (std::size_t next = 1; next < lines.size() && indentOf(lines[next]) > indentOf(lines[0]); ++next) {
        length = trimmed(lines[next]).empty() ? length : next + 1;
    }
    return length;
}

std::string quoted(Lines lines)
{
    std::string text;
    for (const std::string_view line : lines) {
        text += text.empty() ? "" : "\n";
        text += line.substr(std::min(line.size(), indentOf(lines[0])));
    }
    return text;
}

} // namespace

void addDoc(Overload& overload, std::string_view description)
{
    static const RE2 kDevice("``([^`]+)``");
    const std::vector<std::string_view> all = split(description, '\n');
    for (Lines lines = all; !lines.empty();) {
        const std::string_view line = trimmed(lines[0]);
        const bool opensBlock = line == "Args:" || line == "Note:" || line.starts_with(".. warning::");
        const std::size_t length = opensBlock ? blockLength(lines) : 1;
        if (opensBlock || contains(line, "Atlas")) {
            overload.quotations.push_back(quoted(lines.first(length)));
        } else if (line == "Supported Platforms:" && lines.size() > 1) {
            std::vector<std::string> devices;
            re2::StringPiece rest(lines[1]);
            for (std::string device; RE2::FindAndConsume(&rest, kDevice, &device);) {
                devices.push_back(device);
            }
            overload.hardware = devices.empty() ? overload.hardware : devices;
        }
        lines = lines.subspan(length);
    }
}

} // namespace assay::plan
