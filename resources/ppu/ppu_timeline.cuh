// Records a timeline from inside a kernel, in the fixed-slot buffer (ABI 1.0) that `assay-cli ppu decode` reads.
// It reads %globaltimer, so it serves T-Head PPUs and NVIDIA GPUs alike.
//
//     using namespace ppu_acu_profile::timeline;
//
//     __global__ void kernel(void* buffer)
//     {
//         Recorder trace(buffer, /*owner=*/blockIdx.x, /*selected=*/threadIdx.x == 0);
//         trace.range_begin(kMainLoop);
//         ...
//         trace.range_end(kMainLoop);
//     }
//
// Unless PPU_TIMELINE_ENABLED is defined, a Recorder is empty and its calls compile to nothing. With
// PPU_TIMELINE_DEVICE_ONLY, the host helpers are left out and no header is included, as run-time compilers need.
// A probe adds no barrier, wait or fence. Under a host compiler, `simulated_thread()` stands in for the device.
#pragma once

#ifndef PPU_TIMELINE_DEVICE_ONLY
#include <cstdio>
#include <cstring>
#endif

#if defined(__CUDACC__) || defined(__CUDACC_RTC__) || defined(__HGGC__) || defined(__HGGCCC__) ||                      \
    defined(__HGGCCC_RTC__)
#define PPU_TIMELINE_ON_DEVICE
#define PPU_TIMELINE_PROBE __device__ __forceinline__
#else
#define PPU_TIMELINE_PROBE inline
#endif

namespace ppu_acu_profile {
namespace timeline {

using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;

constexpr u64 kMagic = 0x0000314C54555050ULL; // "PPUTL1"

/// Any of these makes the decoder reject the capture.
enum Status : u32 { kOverflow = 1, kBadHeader = 2, kBadOwner = 4, kDuplicateOwner = 8 };

/// The buffer is this header, `records_per_owner` records for each owner, then a 64-bit claim for each owner.
struct Header {
    u64 magic;
    u16 abi_major;
    u16 abi_minor;
    u16 header_bytes;
    u16 record_bytes;
    u32 capacity;
    u32 owner_count;
    u32 records_per_owner;
    u32 status;
    u32 grid[3];
    u32 block[3];
    u64 launch_id;
};

struct Record {
    u64 timestamp;
    u32 payload;
    u32 tag; // bits 0-15 the site, 16-17 the kind, 18-30 the flags, 31 committed
};

static_assert(sizeof(Header) == 64 && sizeof(Record) == 16, "The ABI has no padding");

#ifdef PPU_TIMELINE_ON_DEVICE

namespace detail {

PPU_TIMELINE_PROBE u64 now()
{
    u64 nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds) : : "memory");
    return nanoseconds;
}

PPU_TIMELINE_PROBE u64 linear_block()
{
    return (static_cast<u64>(blockIdx.z) * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

PPU_TIMELINE_PROBE u64 linear_thread()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
PPU_TIMELINE_PROBE void raise(Header* header, u32 status)
{
    atomicOr(&header->status, status);
}
PPU_TIMELINE_PROBE bool claim(u64* slot, u64 writer)
{
    return atomicCAS(slot, 0ULL, writer) == 0;
}

} // namespace detail

#else

/// The one thread that is running, for trying probes on the host.
struct SimulatedThread {
    u64 block;
    u64 thread;
    u64 now;
};

inline SimulatedThread& simulated_thread()
{
    static SimulatedThread thread{0, 0, 1};
    return thread;
}

namespace detail {

inline u64 now()
{
    return simulated_thread().now;
}
inline u64 linear_block()
{
    return simulated_thread().block;
}
inline u64 linear_thread()
{
    return simulated_thread().thread;
}
inline void raise(Header* header, u32 status)
{
    header->status |= status;
}

inline bool claim(u64* slot, u64 writer)
{
    const bool is_free = *slot == 0;
    *slot = is_free ? writer : *slot;
    return is_free;
}

} // namespace detail

#endif

// The two Recorders have different symbols, so a program may hold a clean kernel beside one with probes.
#ifdef PPU_TIMELINE_ENABLED
inline namespace enabled {
constexpr bool kEnabled = true;
#else
inline namespace disabled {
constexpr bool kEnabled = false;
#endif

/// Make one in every thread. Only a selected one writes, and exactly one thread must be selected for each owner.
class Recorder {
public:
    PPU_TIMELINE_PROBE Recorder(void* buffer, u32 owner, bool selected)
    {
        if (kEnabled && selected && buffer != nullptr) {
            attach(static_cast<Header*>(buffer), owner);
        }
    }

    /// Reads the timer and writes nothing. Write the times later, in the order in which they were taken.
    PPU_TIMELINE_PROBE u64 timestamp() const { return is_active() ? detail::now() : 0; }

    /// An end closes the newest open begin of its site. Only the low 13 bits of `flags` are kept.
    PPU_TIMELINE_PROBE void range_begin(u16 site, u32 payload = 0, u32 flags = 0)
    {
        write(site, kBegin, timestamp(), payload, flags);
    }
    PPU_TIMELINE_PROBE void range_end(u16 site, u32 payload = 0, u32 flags = 0)
    {
        write(site, kEnd, timestamp(), payload, flags);
    }
    /// An instant.
    PPU_TIMELINE_PROBE void mark(u16 site, u32 payload = 0, u32 flags = 0)
    {
        mark_at(site, timestamp(), payload, flags);
    }
    /// The value of a counter.
    PPU_TIMELINE_PROBE void count(u16 site, u32 value, u32 flags = 0) { count_at(site, timestamp(), value, flags); }

    /// The same with saved timestamps, which keeps the writes out of a short range.
    PPU_TIMELINE_PROBE void range_at(u16 site, u64 begin, u64 end, u32 payload = 0, u32 flags = 0)
    {
        write(site, kBegin, begin, payload, flags);
        write(site, kEnd, end, payload, flags);
    }
    PPU_TIMELINE_PROBE void mark_at(u16 site, u64 time, u32 payload = 0, u32 flags = 0)
    {
        write(site, kInstant, time, payload, flags);
    }
    PPU_TIMELINE_PROBE void count_at(u16 site, u64 time, u32 value, u32 flags = 0)
    {
        write(site, kCounter, time, value, flags);
    }

private:
    enum Kind : u32 { kBegin, kEnd, kInstant, kCounter };

    PPU_TIMELINE_PROBE bool is_active() const { return kEnabled && m_header != nullptr; }

    PPU_TIMELINE_PROBE void attach(Header* header, u32 owner)
    {
        Record* const records = reinterpret_cast<Record*>(header + 1);
        const u64 writer = (detail::linear_block() + 1) << 32 | (detail::linear_thread() + 1);
        if (header->magic != kMagic || header->abi_major != 1 || header->header_bytes != sizeof(Header) ||
            header->record_bytes != sizeof(Record) ||
            header->capacity != static_cast<u64>(header->owner_count) * header->records_per_owner) {
            detail::raise(header, kBadHeader);
        } else if (owner >= header->owner_count) {
            detail::raise(header, kBadOwner);
        } else if (!detail::claim(reinterpret_cast<u64*>(records + header->capacity) + owner, writer)) {
            detail::raise(header, kDuplicateOwner);
        } else {
            m_header = header;
            m_next = records + owner * header->records_per_owner;
            m_room = header->records_per_owner;
        }
    }

    PPU_TIMELINE_PROBE void write(u16 site, Kind kind, u64 time, u32 payload, u32 flags)
    {
        if (!is_active()) {
            return;
        }
        if (m_room == 0) {
            detail::raise(m_header, kOverflow);
            return;
        }
        // The tag comes last, so that a record which was cut off is seen to be torn.
        volatile Record* const record = m_next++;
        record->timestamp = time;
        record->payload = payload;
        record->tag = site | kind << 16 | (flags & 0x1FFFU) << 18 | 1U << 31;
        --m_room;
    }

    Header* m_header = nullptr;
    Record* m_next = nullptr;
    u32 m_room = 0;
};

} // inline namespace

#ifndef PPU_TIMELINE_DEVICE_ONLY

/// The exact size of a buffer; 0 if a count is 0 or there would be 2^32 records or more.
inline u64 allocation_bytes(u32 owner_count, u32 records_per_owner)
{
    const u64 capacity = static_cast<u64>(owner_count) * records_per_owner;
    return capacity == 0 || capacity >> 32 != 0
               ? 0
               : sizeof(Header) + capacity * sizeof(Record) + owner_count * sizeof(u64);
}

/// Writes the header and zeros. Copy all of it to the device before each launch, and all of it back afterwards.
inline bool initialize_host_buffer(void* buffer, u64 bytes, u32 owner_count, u32 records_per_owner, u32 grid_x,
                                   u32 grid_y, u32 grid_z, u32 block_x, u32 block_y, u32 block_z, u64 launch_id)
{
    if (buffer == nullptr || bytes == 0 || bytes != allocation_bytes(owner_count, records_per_owner)) {
        return false;
    }
    const Header header{kMagic,
                        1,
                        0,
                        sizeof(Header),
                        sizeof(Record),
                        owner_count * records_per_owner,
                        owner_count,
                        records_per_owner,
                        0,
                        {grid_x, grid_y, grid_z},
                        {block_x, block_y, block_z},
                        launch_id};
    std::memset(buffer, 0, bytes);
    std::memcpy(buffer, &header, sizeof header);
    return true;
}

/// False if the file cannot be written or is there already: an attempt is never overwritten.
inline bool save_host_buffer(const void* buffer, u64 bytes, const char* path)
{
    std::FILE* const file = std::fopen(path, "wbx");
    if (file == nullptr) {
        return false;
    }
    const bool is_written = std::fwrite(buffer, 1, bytes, file) == bytes;
    return std::fclose(file) == 0 && is_written;
}

#endif

} // namespace timeline
} // namespace ppu_acu_profile

#undef PPU_TIMELINE_ON_DEVICE
#undef PPU_TIMELINE_PROBE
