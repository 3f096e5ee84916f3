// The host's inner loops of the CSV reader, compiled for each vector instruction set and chosen at run time.
// Each call does one item of a step; the caller's threads share the items.
#pragma once

#include "common/csv_batch.hpp"
#include "simd/built.hpp"
#include "simd/csv_tiles.hpp"

namespace trommel::simd {

void guess_strip(const csv::Marks& marks, std::uint32_t strip);
csv::State mark_strip(const csv::Marks& marks, std::uint32_t strip, csv::State entry);
void list_strip(const csv::RecordLister& lister, std::uint32_t strip);

void convert_tile(const csv::Batch& batch, Tile tile, std::uint32_t segment);
void copy_tile(const csv::Batch& batch, Tile tile, std::uint32_t string_number);

}  // namespace trommel::simd
