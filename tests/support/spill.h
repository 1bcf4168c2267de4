// Synthetic output of NVIDIA's tools, small studies, and stand-ins for the tools themselves.
#pragma once

#include "tests/support/scratch.h"

#include <QByteArray>

#include <fmt/format.h>

namespace assay::test {

inline std::string ptxasEntry(std::string_view name, int regs, int spillBytes = 0, std::string_view arch = "sm_90")
{
    return fmt::format("ptxas info    : Compiling entry function '{0}' for '{1}'\n"
                       "ptxas info    : Function properties for {0}\n"
                       "    {2} bytes stack frame, {2} bytes spill stores, {2} bytes spill loads\n"
                       "ptxas info    : Used {3} registers, used 0 barriers\n",
                       name, arch, spillBytes, regs);
}

/// A raw page with one launch of 256 threads on sm_90, of whose 4,000 local requests `spills` are spills.
inline std::string rawPage(std::string_view kernel, int regs, int spills, std::string_view model = "SIMT")
{
    return fmt::format(
        R"csv("ID","Process ID","Kernel Name","Block Size","CC","launch__execution_model","launch__registers_per_thread",)csv"
        R"csv("launch__shared_mem_per_block_static","gpu__time_duration.sum","derived__local_spilling_requests",)csv"
        R"csv("derived__local_spilling_requests_pct","sass__inst_executed_register_spilling",)csv"
        R"csv("sass__inst_executed_local_loads","sass__inst_executed_local_stores","dram__bytes.sum")csv"
        "\n"
        R"csv("","","","","","","register/thread","byte/block","us","","%","inst","inst","inst","Kbyte")csv"
        "\n"
        R"csv("0","7","{0}","(256, 1, 1)","9.0","{3}","{1}","0","1,234.50","{2}","0","{2}","3,000","1,000","77.25")csv"
        "\n",
        kernel, regs, spills, model);
}

/// Twenty timings within 1% of `us`, as a harness prints them.
inline std::string timingsJson(double us)
{
    std::vector<double> samples(20);
    std::ranges::generate(samples, [us, at = 0]() mutable { return us * (1 + ((at++ * 7 % 10) / 1000.0)); });
    return fmt::format(R"({{"warmup": 5, "timings_us": [{}], "check": {{"kind": "bitwise", "mismatches": 0}}}})",
                       fmt::join(samples, ", "));
}

/// Three caps of the kernel k, of which the lowest spills. `rest` is further members, each after a comma.
inline std::filesystem::path writeCapStudy(Scratch& scratch, std::string_view rest = {})
{
    std::vector<std::string> variants;
    for (const int cap : {128, 64, 32}) {
        scratch.write(fmt::format("study/cap{}.log", cap), ptxasEntry("k", cap, cap == 32 ? 40 : 0));
        variants.push_back(fmt::format(
            R"({{"id": "cap{0}", "knobs": {{"maxrregcount": {0}}}, "files": {{"ptxas": "cap{0}.log"}}, {1})", cap,
            timingsJson(cap == 32 ? 200 : cap).substr(1)));
    }
    return scratch.write("study/study.json", fmt::format(R"({{"schema": "assay.spill-study/1", "name": "caps",
"environment": {{"arch": "sm_90", "cuda": "13.0", "gpu": "Synthetic", "driver": "590", "clocks": "locked", "bare_metal": true}},
"defaults": {{"kernel": "k", "workload": "w", "backend": "cuda", "block": 256}},
"variants": [
{}],
"sweeps": [{{"id": "cap", "knob": "maxrregcount", "variants": ["cap128", "cap64", "cap32"]}}],
"pairs": [{{"id": "onset", "factor": "maxrregcount", "a": "cap64", "b": "cap32"}}]{}}})",
                                                         fmt::join(variants, ",\n"), rest));
}

/// While it lives, PATH has only the programs that are added here. They find the system's own tools all the same.
class StubPrograms {
public:
    explicit StubPrograms(Scratch& scratch)
        : m_scratch(scratch)
        , m_formerPath(qgetenv("PATH"))
    {
        qputenv("PATH", (scratch / "bin").c_str());
    }
    StubPrograms(const StubPrograms&) = delete;
    StubPrograms& operator=(const StubPrograms&) = delete;
    ~StubPrograms() { qputenv("PATH", m_formerPath); }

    void add(std::string_view name, std::string_view script)
    {
        std::filesystem::permissions(
            m_scratch.write(fmt::format("bin/{}", name), fmt::format("#!/bin/sh\nPATH=/usr/bin:/bin\n{}\n", script)),
            std::filesystem::perms::owner_all);
    }

    void addGpu() { add("nvidia-smi", "echo 'Synthetic GPU, 9.0, 590.44'"); }

private:
    Scratch& m_scratch;
    QByteArray m_formerPath;
};

} // namespace assay::test
