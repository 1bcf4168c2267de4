// A bounded folder of derived data that makes reopening a capture quick.
//
// An entry is a set of columns, compressed with zstd in pieces on all cores. Every piece has a checksum that
// includes the entry's key, so one that is stale, cut or corrupt is a miss. Entries appear by rename: concurrent runs
// see a whole entry or none. A type takes part by listing its columns and plain values:
//
//     static void storedFields(auto& self, auto& archive) { archive(self.startNs, self.strings); }
#pragma once

#include "analysis/core/column.h"
#include "analysis/core/progress.h"

namespace assay {

class Cache {
public:
    Cache(std::filesystem::path folder, std::uint64_t limitBytes);
    /// In the user's cache folder, limited to $ASSAY_CACHE_MIB or else 4 GiB.
    [[nodiscard]] static Cache ofUser();

    /// Replaces the entry called `name`, then drops the least recently used ones until the limit is kept.
    /// The cache is only a short cut, so a failure to write is no error.
    template <typename T>
    void store(std::string_view name, std::string_view key, const T& value, const Progress& progress) const
    {
        Writer writer;
        writer(value);
        write(name, key, writer.parts, progress);
    }

    template <typename T>
    [[nodiscard]] std::optional<T> load(std::string_view name, std::string_view key, const Progress& progress) const
    {
        std::optional<T> value(std::in_place);
        Reader reader;
        reader(*value);
        if (!read(name, key, reader.parts, progress)) {
            value.reset();
        }
        return value;
    }

private:
    /// Makes room for a part of the given size in bytes, if it can have that size.
    using Allocate = std::function<std::span<std::byte>(std::size_t)>;

    template <typename Field>
    static void walk(auto& archive, Field& field)
    {
        if constexpr (std::is_trivially_copyable_v<Field>) {
            archive.addValue(field);
        } else if constexpr (std::ranges::contiguous_range<Field>) {
            archive.addColumn(field);
        } else {
            Field::storedFields(field, archive);
        }
    }

    struct Writer {
        std::vector<std::span<const std::byte>> parts;

        void operator()(auto&... fields) { (walk(*this, fields), ...); }
        void addValue(const auto& value) { parts.push_back(std::as_bytes(std::span(&value, 1))); }
        void addColumn(const auto& column) { parts.push_back(std::as_bytes(std::span(column))); }
    };

    struct Reader {
        std::vector<Allocate> parts;

        void operator()(auto&... fields) { (walk(*this, fields), ...); }
        void addValue(auto& value)
        {
            parts.emplace_back([&value](std::size_t) { return std::as_writable_bytes(std::span(&value, 1)); });
        }
        void addColumn(auto& column)
        {
            parts.emplace_back([&column](std::size_t bytes) {
                column.clear();
                return std::as_writable_bytes(column.extend(bytes / sizeof(*column.data())));
            });
        }
    };

    [[nodiscard]] std::filesystem::path pathOf(std::string_view name) const;
    void write(std::string_view name, std::string_view key, std::span<const std::span<const std::byte>> parts,
               const Progress& progress) const;
    [[nodiscard]] bool read(std::string_view name, std::string_view key, std::span<const Allocate> parts,
                            const Progress& progress) const;
    void prune() const;

    std::filesystem::path m_folder;
    std::uint64_t m_limitBytes;
};

} // namespace assay
