// The steps of src/csv/steps.hpp that are tuned.
#pragma once

#include "common/csv_convert.hpp"
#include "cuda/queue.hpp"

namespace trommel::cuda {

/// The blocks of text in a tile: one for each thread of a thread block.
constexpr Index csv_tile_blocks = 256;

void summarise_tiles(const Queue& queue, const csv::Text& text, csv::Dialect dialect, csv::Block* blocks,
                     csv::Summary* prefixes);

void list_fields(const Queue& queue, const csv::FieldIndex& index, const csv::Block* blocks,
                 const csv::Summary* prefixes);

void convert_cells(const Queue& queue, const csv::Batch& batch);

}  // namespace trommel::cuda
