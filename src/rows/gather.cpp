#include "rows/gather.hpp"

#include <trommel/rows.hpp>

#include "core/atomics.hpp"
#include "core/steps.hpp"
#include "cuda/rows.hpp"

namespace trommel {
namespace detail {
namespace {

template <class Word>
struct GatherWords {
  Gather<Word> gather;
  KOKKOS_FUNCTION void operator()(Index i) const { gather.to[i] = gather.template load<KokkosAtomics>(i); }
};

template <class Space>
struct PortableRows : Steps<Space> {
  template <class Word>
  void gather_words(const Gather<Word>& gather, Index words) const {
    for_each(this->exec, "trommel::gather_words", words, GatherWords<Word>{gather});
  }
};

template <class Space>
struct CudaRows : PortableRows<Space> {
  template <class Word>
  void gather_words(const Gather<Word>& gather, Index words) const {
    cuda::gather_words(queue_of(*this), gather, words);
  }
};

/// Calls `body` with the widest word that divides the rows of both arrays and keeps their alignment.
template <class Body>
void with_common_word(const Input& from, const Output& to, Body body) {
  const auto sizes = reinterpret_cast<std::intptr_t>(from.data) | reinterpret_cast<std::intptr_t>(to.data) | from.width;
  if (sizes % 4 != 0) return body(std::type_identity<std::uint8_t>());
  with_word_type(sizes % 8 == 0 ? 8 : 4, body);
}

std::string element(std::string_view list, std::size_t i) { return concat(list, '[', i, ']'); }

}  // namespace

void require_column_pairs(const Call& call, std::string_view selector_name, const Input& selector,
                          const std::vector<Input>& from, const std::vector<Output>& to) {
  if (from.size() != to.size()) {
    call.fail("from has ", counted(std::ssize(from), "column"), ", but to has ", to.size());
  }
  std::vector<std::string> from_names;
  std::vector<std::string> to_names;
  for (std::size_t c = 0; c < from.size(); ++c) {
    from_names.push_back(element("from", c));
    to_names.push_back(element("to", c));
  }
  for (std::size_t c = 0; c < from.size(); ++c) {
    call.require_accessible(from_names[c], from[c].memory);
    call.require_accessible(to_names[c], to[c].memory);
    if (from[c].size != from[0].size) {
      call.fail(from_names[c], " has ", counted(from[c].size, "row"), ", but from[0] has ", from[0].size);
    }
    if (from[c].type != to[c].type || from[c].width != to[c].width) {
      call.fail(from_names[c], " holds ", name_of(from[c].type), " of ", from[c].width, " bytes, but ", to_names[c],
                " holds ", name_of(to[c].type), " of ", to[c].width);
    }
    call.require_apart(to_names[c], to[c], selector_name, selector);
    for (std::size_t other = 0; other < from.size(); ++other) {
      call.require_apart(to_names[c], to[c], from_names[other], from[other]);
      if (other < c) call.require_apart(to_names[c], to[c], to_names[other], as_input(to[other]));
    }
  }
}

const FirstFault* gather_rows(Call& call, const Input& indices, const std::vector<Input>& from,
                              const std::vector<Output>& to) {
  for (std::size_t c = 0; c < to.size(); ++c) {
    if (to[c].size < indices.size) {
      call.fail(element("to", c), " has ", counted(to[c].size, "row"), ", but needs ", indices.size);
    }
  }
  auto* bad_index = call.take_filled<FirstFault>(1, 0xff);
  with_steps<PortableRows, CudaRows>(call, [&](const auto& steps) {
    for (std::size_t c = 0; c < from.size(); ++c) {
      with_common_word(from[c], to[c], [&]<class Word>(std::type_identity<Word>) {
        const Index words_per_row = from[c].width / Index{sizeof(Word)};
        const Gather<Word> gather{as_integers(indices), from[c].as<Word>(), from[c].size,
                                  to[c].as<Word>(),     words_per_row,      bad_index};
        steps.gather_words(gather, indices.size * words_per_row);
      });
    }
  });
  return bad_index;
}

}  // namespace detail

void gather(const ContextRef& context, Input indices, const std::vector<Input>& from, const std::vector<Output>& to) {
  detail::Call call(context, "trommel::gather");
  call.require_indices("indices", indices);
  detail::require_column_pairs(call, "indices", indices, from, to);
  const FirstFault bad = call.fetch(detail::gather_rows(call, indices, from, to));
  if (bad.found()) {
    call.fail("indices[", bad.index(), "] is ", call.fetch_integer(indices, bad.index()), ", but from has ",
              detail::counted(from[0].size, "row"));
  }
}

}  // namespace trommel
