#include "analysis/llk/registry.h"

#include "analysis/core/documents/field.h"
#include "analysis/core/io/files.h"
#include "analysis/core/io/sha256.h"
#include "analysis/core/text.h"
#include "analysis/llk/catalogue.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace assay::llk {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kRule = "bad_registry";
constexpr std::string_view kFormat = "assay-llk-registry/1";
constexpr std::size_t kMostEngines = 8;

const Tree& builtInTree()
{
    static const Tree kTree = parseJsonTree(builtIn("registry.json"), "registry.json").value();
    return kTree;
}

/// A class, so that its overloads can call each other in any order.
struct Read {
    static void into(std::string& text, const Field& field) { text = field.text(); }

    template <typename Enum>
        requires std::is_enum_v<Enum>
    static void into(Enum& value, const Field& field)
    {
        value = field.as<Enum>(kWords<Enum>);
    }

    template <typename T>
    static void into(std::vector<T>& list, const Field& field)
    {
        for (const Field& item : field.items()) {
            into(list.emplace_back(), item);
        }
    }

    /// From an object, or from a list of pairs.
    template <typename T>
    static void into(Names<T>& names, const Field& field)
    {
        if (!field.json().is_array()) {
            for (const auto& [name, value] : field.members()) {
                value.require(!name.empty(), "has an empty name, which would match everything");
                into(names.emplace_back(name, T()).second, value);
            }
            return;
        }
        for (const Field& item : field.items()) {
            const std::vector<Field> pair = item.items();
            item.require(pair.size() == 2, "must be a name and its meaning");
            into(names.emplace_back(pair[0].text(), T()).second, pair[1]);
        }
    }

    template <typename Enum, typename T>
    static void into(Per<Enum, T>& values, const Field& field)
    {
        for (const auto& [word, value] : field.members()) {
            const std::optional<Enum> key = fromWord<Enum>(word);
            if (!key) {
                value.reject(fmt::format("is not one of {}", fmt::join(kWords<Enum>, ", ")));
            }
            into(values[*key], value);
        }
    }

    static void into(SourceRole& source, const Field& field)
    {
        source = {field["role"].text(), {}, field["local"] && field["local"].boolean()};
        into(source.archs, field["archs"]);
    }

    /// Here too, what the user leaves out stays.
    static void into(ExtractSettings& settings, const Field& field)
    {
        const auto take = [&](std::string_view key, auto& value) {
            into(value, field[key] ? field[key] : builtInTree().root()["extract"][key]);
        };
        take("trees", settings.trees);
        take("arch_define", settings.archDefine);
        take("language", settings.language);
        take("forced_include", settings.forcedInclude);
        take("common_header", settings.commonHeader);
        take("options", settings.options);
        take("defines", settings.defines);
        take("include_order", settings.includeOrder);
    }
};

Registry registryFrom(const Field& user)
{
    const Field own = builtInTree().root();
    for (const auto& [key, value] : user.members()) {
        value.require(own[key].exists(), "is no key of the registry");
    }
    user["format"].require(!user["format"] || user["format"].text() == kFormat, fmt::format("must be {}", kFormat));
    const auto take = [&](std::string_view key, auto& value) { Read::into(value, user[key] ? user[key] : own[key]); };
    Registry r;
    take("thread_tokens", r.threadTokens);
    take("pointer_producers", r.pointerProducers);
    take("var_hints", r.varHints);
    take("cast_hints", r.castHints);
    take("cast_exclude", r.castExclude);
    take("drift_hints", r.driftHints);
    take("write_calls", r.writeCalls);
    take("rmw_calls", r.rmwCalls);
    take("in_stream_calls", r.inStreamCalls);
    take("config_macros", r.configMacros);
    take("consumer_macros", r.consumerMacros);
    take("consumer_calls", r.consumerCalls);
    take("drain_calls", r.drainCalls);
    take("ttsync_kinds", r.ttsyncKinds);
    take("ttsync_untracked", r.ttsyncUntracked);
    take("semaphore_calls", r.semaphoreCalls);
    take("semaphore_macros", r.semaphoreMacros);
    take("semaphore_names", r.semaphoreNames);
    take("reconfig_functions", r.reconfigFunctions);
    take("reconfig_extra_macros", r.reconfigExtraMacros);
    take("latched_fields", r.latchedFields);
    take("drain_tokens", r.drainTokens);
    take("dvalid_macros", r.dvalidMacros);
    take("mailbox_calls", r.mailboxCalls);
    take("cb_calls", r.cbCalls);
    take("cb_methods", r.cbMethods);
    take("cb_types", r.cbTypes);
    take("noc_calls", r.nocCalls);
    take("noc_methods", r.nocMethods);
    take("noc_not_transfer", r.nocNotTransfer);
    take("read_forward_calls", r.readForwardCalls);
    take("kernel_entries", r.kernelEntries);
    take("neutral_calls", r.neutralCalls);
    take("sources", r.sources);
    take("authority", r.authority);
    take("hardware_dirs", r.hardwareDirs);
    take("extract", r.extract);
    for (const std::vector<Texts>& engines : r.drainTokens) {
        user["drain_tokens"].require(engines.size() <= kMostEngines, "gives a thread more than eight engines");
    }
    return r;
}

Result<Registry> parseRegistry(std::string_view text, const fs::path& file)
{
    return parseJsonTree(text, file).and_then([](const Tree& tree) {
        return orRejection([&] { return registryFrom(tree.root(kRule)); });
    });
}

void addName(Json& table, const Json& like, const RegistryEdit& edit, const fs::path& file)
{
    const bool isPlainList = like.is_array() && like.front().is_string();
    if (isPlainList != edit.meaning.empty()) {
        reject(kRule, file, fmt::format("A name in {} takes {} meaning.", edit.table, isPlainList ? "no" : "a"));
    }
    if (table.is_object()) {
        table[edit.name] = edit.meaning;
    } else if (const Json item = isPlainList ? Json(edit.name) : Json::array({edit.name, edit.meaning});
               !isIn(item, table)) {
        table.push_back(item);
    }
}

} // namespace

fs::path usersRegistryFile()
{
    return configFolder() / "llk" / "registry.json";
}

Result<Registry> loadRegistry(const fs::path& userFile)
{
    const fs::path file = userFile.empty() && isRegularFile(usersRegistryFile()) ? usersRegistryFile() : userFile;
    return orRejection([&] {
        const std::string text = file.empty() ? "" : orReject(readTextFile(file));
        Registry registry = orReject(parseRegistry(file.empty() ? "{}" : text, file));
        registry.userFile = file;
        registry.sha256 = sha256Of(std::string(builtIn("registry.json")) + text);
        return registry;
    });
}

Result<> extendRegistry(const fs::path& userFile, const RegistryEdit& edit)
{
    return orRejection([&] {
        const fs::path folder = normalPath(userFile).parent_path();
        orReject(makeFolder(folder));
        const FolderLock lock(folder);
        const Json& own = builtInTree().json();
        if (!own.contains(edit.table) || own[edit.table].is_string()) {
            reject(kRule, userFile, fmt::format("The registry has no table \"{}\".", printable(edit.table)));
        }
        Json user{{"format", kFormat}};
        if (isRegularFile(userFile)) {
            orReject(loadRegistry(userFile));
            user = orReject(readTree(userFile)).json();
        }
        user[edit.table] = user.value(edit.table, own[edit.table]);
        addName(user[edit.table], own[edit.table], edit, userFile);
        const std::string text = user.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
        orReject(parseRegistry(text, userFile));
        orReject(saveFile(userFile, text));
    });
}

Thread threadOf(const Registry& registry, std::string_view file, std::string_view function)
{
    for (const std::string_view name : {file.substr(file.rfind('/') + 1), function}) {
        if (const Thread* thread = registry.threadTokens.firstIn(lowerCased(name))) {
            return *thread;
        }
    }
    return Thread::Unknown;
}

} // namespace assay::llk
