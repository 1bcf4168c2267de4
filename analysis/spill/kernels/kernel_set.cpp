#include "analysis/spill/kernels/kernel_set.h"

#include "analysis/core/documents/field.h"
#include "analysis/core/io/files.h"
#include "analysis/core/text.h"
#include "analysis/spill/kernels/names.h"
#include "analysis/spill/paths.h"
#include "analysis/spill/read/lines.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <set>

namespace assay::spill {

namespace fs = std::filesystem;

namespace {

bool agree(std::string_view arch, std::string_view other)
{
    return arch.empty() || other.empty() || smNumberOf(arch) == smNumberOf(other);
}

/// Launches by kernel, architecture, registers and block size, in the order in which each first appears.
std::vector<std::vector<const Launch*>> groupsOf(const NcuExport& ncu)
{
    std::vector<std::map<std::tuple<std::optional<std::int64_t>, Value, Value>, std::size_t>> groupsOfKernel(
        ncu.kernels.size());
    std::vector<std::vector<const Launch*>> groups;
    for (const Launch& launch : ncu.launches) {
        const std::tuple key(launch.sm, launch.values[Key::Regs], launch.values[Key::Block]);
        const std::size_t group = groupsOfKernel[launch.kernel].try_emplace(key, groups.size()).first->second;
        (group < groups.size() ? groups[group] : groups.emplace_back()).push_back(&launch);
    }
    return groups;
}

class Joiner {
public:
    explicit Joiner(KernelSet& set)
        : m_set(set)
    {
    }

    void addLog(const fs::path& file, const PtxasLog& log);
    void addBinary(const ToolFile& capture);
    void addProfile(const ToolFile& capture);
    void addCache(const fs::path& file, const TritonCache& cache);

private:
    Kernel& addKernel(const std::string& symbol);
    /// The first kernel of that very name that the role has no record of yet, or else a new one.
    Kernel& kernelFor(const FunctionRecord& record, Role role, const fs::path& file);
    /// The one compiled kernel that these launches can be of.
    std::optional<std::size_t> findCompiled(const std::string& name, const Launch& launch, const fs::path& file);

    KernelSet& m_set;
    std::multimap<std::string, std::size_t> m_bySymbol;
    std::multimap<std::string, std::size_t> m_byStem; ///< of the compiled kernels, once a profile needs it
};

Kernel& Joiner::addKernel(const std::string& symbol)
{
    m_bySymbol.emplace(symbol, m_set.kernels.size());
    return m_set.kernels.emplace_back(Kernel{symbol, demangled(symbol)});
}

Kernel& Joiner::kernelFor(const FunctionRecord& record, Role role, const fs::path& file)
{
    const auto [first, last] = m_bySymbol.equal_range(record.name);
    const auto found = std::find_if(first, last, [&](const auto& entry) {
        const Evidence& evidence = m_set.kernels[entry.second].evidence;
        return evidence.origin(role) == nullptr && agree(evidence.arch, record.arch);
    });
    Kernel& kernel = found != last ? m_set.kernels[found->second] : addKernel(record.name);
    kernel.evidence.arch = kernel.evidence.arch.empty() ? record.arch : kernel.evidence.arch;
    kernel.evidence.origins.push_back({role, file, record.line});
    return kernel;
}

void Joiner::addLog(const fs::path& file, const PtxasLog& log)
{
    // A template is compiled again in each file that uses it.
    std::set<std::tuple<std::string_view, std::string_view, Value, Value, Value, Value>> seen;
    for (const std::vector<LoggedFunction>* functions : {&log.entries, &log.deviceFunctions}) {
        for (const LoggedFunction& each : *functions) {
            if (seen.emplace(each.name, each.arch, each.regs, each.smem, each.stack, each.spillBytes()).second) {
                Kernel& kernel = addKernel(each.name);
                kernel.isDeviceFunction = functions == &log.deviceFunctions;
                kernel.evidence = {.logged = each,
                                   .logHasSpills = log.hasSpills,
                                   .arch = each.arch,
                                   .origins = {{Role::Ptxas, file, each.line}}};
            }
        }
    }
}

void Joiner::addBinary(const ToolFile& capture)
{
    for (const DumpedFunction& function : capture.dump) {
        Evidence& evidence = kernelFor(function, Role::Resources, capture.file).evidence;
        evidence.dumped = function;
        evidence.shape = capture.shape;
        // The dump of a linked binary has the final count.
        if (evidence.logged && function.regs > evidence.logged->regs && evidence.logged->regs) {
            evidence.logged->regs = function.regs;
        }
    }
    for (const SassFunction& function : capture.sass) {
        kernelFor(function, Role::Sass, capture.file).evidence.sass = function;
    }
}

std::optional<std::size_t> Joiner::findCompiled(const std::string& name, const Launch& launch, const fs::path& file)
{
    if (m_byStem.empty()) {
        return std::nullopt;
    }
    const NameKey key = keyOfName(name);
    std::vector<std::size_t> matches;
    bool hasOtherBinary = false;
    for (auto [at, end] = m_byStem.equal_range(key.stem); at != end; ++at) {
        const Evidence& evidence = m_set.kernels[at->second].evidence;
        if (launch.sm && !evidence.arch.empty() && smNumberOf(evidence.arch) != launch.sm) {
            continue;
        }
        const Value regs = firstOf(
            {evidence.logged ? evidence.logged->regs : Value(), evidence.dumped ? evidence.dumped->regs : Value()});
        if (areOfOneBinary(launch.values[Key::Regs], regs)) {
            matches.push_back(at->second);
        } else {
            hasOtherBinary = true;
        }
    }
    if (matches.empty() && hasOtherBinary) {
        remark(m_set.problems, {"binary_mismatch",
                                Severity::Warning,
                                fmt::format("{} ran with other registers than it was compiled with, so these are "
                                            "different binaries and are listed apart.",
                                            printable(shortName(name))),
                                file,
                                {.line = launch.line}});
    }
    if (matches.size() > 1) { // overloads
        std::erase_if(matches,
                      [&](std::size_t at) { return keyOfName(m_set.kernels[at].symbol).parameters != key.parameters; });
    }
    return matches.size() == 1 ? std::optional(matches.front()) : std::nullopt;
}

void Joiner::addProfile(const ToolFile& capture)
{
    std::vector<Kernel>& kernels = m_set.kernels;
    if (m_byStem.empty()) {
        for (std::size_t at = 0; at < kernels.size() && !kernels[at].evidence.origins.empty(); ++at) {
            if (kernels[at].evidence.origins.front().role != Role::Ncu && !kernels[at].isDeviceFunction) {
                m_byStem.emplace(keyOfName(kernels[at].symbol).stem, at);
            }
        }
    }
    std::vector<std::vector<const Launch*>> groups = groupsOf(*capture.ncu);
    std::vector<Profile> profiles(groups.size());
    tbb::parallel_for(std::size_t{0}, groups.size(), [&](std::size_t at) { profiles[at] = profileOf(groups[at]); });
    for (std::size_t at = 0; at < groups.size(); ++at) {
        std::vector<const Launch*>& launches = groups[at];
        const Launch& first = *launches.front();
        const std::string& name = capture.ncu->kernels[first.kernel];
        const std::optional<std::size_t> compiled = findCompiled(name, first, capture.file);
        Kernel& kernel = !compiled                ? addKernel(name)
                         : kernels[*compiled].ncu ? kernels.emplace_back(kernels[*compiled])
                                                  : kernels[*compiled];
        Evidence& evidence = kernel.evidence;
        evidence.profile = std::move(profiles[at]);
        evidence.arch = evidence.arch.empty() && first.sm ? fmt::format("sm_{}", *first.sm) : evidence.arch;
        std::erase_if(evidence.origins, [](const Origin& origin) { return origin.role == Role::Ncu; });
        evidence.origins.push_back({Role::Ncu, capture.file, first.line});
        kernel.ncu = capture.ncu;
        kernel.launches = std::move(launches);
    }
}

void Joiner::addCache(const fs::path& file, const TritonCache& cache)
{
    for (const auto& [name, models] : cache) {
        kernelFor({name}, Role::Cache, file).evidence.shape.model = models.only();
    }
}

void conclude(Kernel& kernel, const ReadOptions& options, std::vector<Diagnostic>& problems)
{
    Evidence& evidence = kernel.evidence;
    kernel.isDeviceFunction = kernel.isDeviceFunction || (evidence.dumped && evidence.dumped->regs == 0);
    evidence.arch = evidence.arch.empty() ? options.arch : evidence.arch;
    evidence.shape.threads = firstOf({evidence.shape.threads, options.threads});
    evidence.shape.dynamicSmem = firstOf({evidence.shape.dynamicSmem, options.dynamicSmem});
    kernel.measures = measure(evidence);
    if (kernel.isDeviceFunction) {
        kernel.measures = {.stack = kernel.measures.stack,
                           .spillBytes = kernel.measures.spillBytes,
                           .sassBytes = kernel.measures.sassBytes,
                           .local = kernel.measures.local};
    }
    const Origin& origin = evidence.origins.front();
    const auto say = [&](std::string rule, Severity severity, std::string message) {
        remark(problems, {std::move(rule), severity, std::move(message), origin.file});
    };
    if (!kernel.measures.regs || evidence.metric(Key::OccTheory)) {
        return;
    }
    if (const Result<Architecture> known = findArchitecture(evidence.arch); !known) {
        say(known.error().rule, Severity::Note,
            evidence.arch.empty() ? "The file names no architecture. Give one to get occupancy."
                                  : known.error().message);
    } else if (!kernel.measures.threads && !evidence.profile) {
        kernel.hasAssumedThreads = true;
        evidence.shape.threads = kAssumedThreads;
        kernel.measures = measure(evidence);
        say("assumed_block", Severity::Note,
            fmt::format("The file gives no block size, so occupancy is that of {} threads.", kAssumedThreads));
    } else if (kernel.measures.occupancyPercent == 0) {
        say("cannot_launch", Severity::Warning,
            fmt::format("{} cannot launch: not one block fits on an SM.", printable(shortName(kernel.name))));
    }
}

std::vector<fs::path> filesOf(const std::vector<fs::path>& paths)
{
    std::vector<fs::path> files;
    for (const fs::path& path : paths) {
        const std::size_t had = files.size();
        for (const fs::path& file : isFolder(path) ? filesBelow(path) : std::vector<fs::path>()) {
            if (file.extension() == ".cubin") {
                files.push_back(path / file);
            }
        }
        if (isFolder(path) && files.size() == had) {
            reject("no_data", path, "The folder holds no .cubin, so it is no Triton cache.");
        }
        if (!isFolder(path)) {
            files.push_back(path);
        }
    }
    return files;
}

} // namespace

std::optional<bool> Kernel::spills() const
{
    if (isPositive(measures.spillBytes) || (evidence.profile && evidence.profile->spilling > 0)) {
        return true;
    }
    const bool isKnown = measures.spillBytes || measures.spillRequests || measures.local.kind == LocalClass::None;
    return isKnown ? std::optional(false) : std::nullopt;
}

KernelSet joinCaptures(std::span<const ToolFile> captures, const ReadOptions& options)
{
    KernelSet set;
    Joiner joiner(set);
    for (const ToolFile& capture : captures) {
        set.files.push_back(capture.file);
        set.bench.insert(set.bench.end(), capture.bench.begin(), capture.bench.end());
        set.problems.insert(set.problems.end(), capture.remarks.begin(), capture.remarks.end());
        set.collectedBy = std::max(set.collectedBy, capture.collectedBy);
        if (capture.log) {
            joiner.addLog(capture.file, *capture.log);
        }
    }
    std::ranges::for_each(captures, [&](const ToolFile& capture) { joiner.addBinary(capture); });
    for (const ToolFile& capture : captures) {
        if (capture.ncu) {
            joiner.addProfile(capture);
        }
    }
    for (const ToolFile& capture : captures) {
        joiner.addCache(capture.file, capture.cache.value_or(TritonCache()));
    }
    std::vector<Diagnostic> remarks;
    for (Kernel& kernel : set.kernels) {
        conclude(kernel, options, remarks);
    }
    set.problems.insert(set.problems.end(), remarks.begin(), remarks.end());
    return set;
}

Result<KernelSetPtr> readKernels(const std::vector<fs::path>& paths, const ReadOptions& options,
                                 const Progress& progress)
{
    return orRejection([&] {
        std::vector<ToolFile> captures;
        for (const fs::path& file : filesOf(paths)) {
            captures.push_back(orReject(openCapture(file, options.decimal, progress)));
        }
        return std::make_shared<const KernelSet>(joinCaptures(captures, options));
    });
}

} // namespace assay::spill
