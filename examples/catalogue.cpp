// Reads a catalogue of stars and a log of observations, joins them, and writes the result in order as CSV.
#include <iostream>
#include <trommel/trommel.hpp>

namespace {

// A file's name serves in place of either text.
constexpr std::string_view stars_csv = R"(id,name,constellation
32349,Sirius,Canis Major
91262,Vega,Lyra
24436,Rigel,Orion
27989,Betelgeuse,Orion
)";

constexpr std::string_view observations_csv = R"(star,night,magnitude
27989,2024-01-12,0.52
32349,2024-01-12,-1.46
11767,2024-01-12,1.98
24436,2024-01-13,0.13
27989,2024-02-03,0.61
32349,2024-02-03,
)";

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  const auto stars = trommel::read_csv(exec, trommel::CsvInput::text(stars_csv));
  const auto observations = trommel::read_csv(exec, trommel::CsvInput::text(observations_csv));

  // A left join keeps the observation of a star that is not in the catalogue, with nulls for its name and place.
  const auto named = trommel::join(exec, observations, stars, {{"star", "id"}}, {.how = trommel::Join::left});
  const auto report = trommel::sorted(exec, named, {"constellation", {"magnitude", trommel::Direction::descending}});
  trommel::write_csv(exec, report, argc > 1 ? argv[1] : "-");

  const auto unseen = trommel::join(exec, stars, observations, {{"id", "star"}}, {.how = trommel::Join::anti});
  for (const std::string& name : trommel::to_strings(exec, unseen["name"])) std::cout << name << " was not observed\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
