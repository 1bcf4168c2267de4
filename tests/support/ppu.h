// The PPU example in a scratch folder, to be changed at will.
#pragma once

#include "analysis/ppu/study/study.h"
#include "tests/support/scratch.h"

#include <fstream>

namespace assay::test {

class PpuStudy : public Scratch {
public:
    PpuStudy()
    {
        std::filesystem::copy(sourceFile("resources/example/ppu"), m_root, std::filesystem::copy_options::recursive);
    }

    [[nodiscard]] const std::filesystem::path& root() const { return m_root; }
    [[nodiscard]] std::filesystem::path file(std::string_view name) const { return m_root / name; }
    [[nodiscard]] ppu::Study open() const { return ppu::openStudy(m_root, {}).value(); }

    void put(std::string_view name, std::string_view content) const
    {
        std::ofstream(file(name), std::ios::binary) << content;
    }

    /// The first occurrence, which must be there.
    void replace(std::string_view name, std::string_view from, std::string_view to) const
    {
        std::string text = contentOf(file(name));
        put(name, text.replace(text.find(from), from.size(), to));
    }

    /// Files and whole folders.
    void remove(std::initializer_list<std::string_view> names) const
    {
        for (const std::string_view name : names) {
            std::filesystem::remove_all(file(name));
        }
    }

private:
    std::filesystem::path m_root = ppu::resolved(*this / "study");
};

} // namespace assay::test
