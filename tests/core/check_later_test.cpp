#include "support/moves.hpp"

namespace trommel::test {
namespace {

constexpr Index none = -1;

/// Gathers from three rows by ten indices, of which one is out of range, or none.
class Gatherer {
 public:
  explicit Gatherer(Context& context)
      : context_(context),
        indices_(context, Type::int32, {0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 99, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0}),
        from_(blank(context, Type::int32, 3)),
        to_(blank(context, Type::int32, 10)) {}

  void operator()(Index culprit, Check check = Check::later) const {
    gather(context_, rows_of(indices_, 10 - culprit, 10), {from_}, {to_}, {.check = check});
  }

 private:
  Context& context_;
  Numbers indices_, from_, to_;
};

}  // namespace

TEST_CASE("Context::check throws the first deferred fault, once", "[core]") {
  on_every_backend([](Context& context) {
    CHECK_NOTHROW(context.check());
    const Gatherer gather_rows(context);
    for (const Index culprit : std::vector<Index>{none, 7, none, 4}) gather_rows(culprit);
    check_error([&] { context.check(); }, {"trommel::gather", "indices[7] is out of range", "3 rows"});
    CHECK_NOTHROW(context.check());
    gather_rows(5);
    check_error([&] { context.check(); }, {"indices[5]"});
  });
}

TEST_CASE("A call that checks now throws only its own fault", "[core]") {
  on_every_backend([](Context& context) {
    const Gatherer gather_rows(context);
    gather_rows(7);
    CHECK_NOTHROW(gather_rows(none, Check::now));
    check_error([&] { gather_rows(4, Check::now); }, {"indices[4] is 99"});
    check_error([&] { context.check(); }, {"indices[7]"});
  });
}

TEST_CASE("Thousands of calls can be deferred, and a fault anywhere among them is kept", "[core]") {
  on_every_backend([](Context& context) {
    const Gatherer gather_rows(context);
    for (const int faulty : {0, 1500, 2099}) {
      CAPTURE(faulty);
      for (int call = 0; call < 2100; ++call) gather_rows(call == faulty ? 7 : none);
      gather_rows(8);
      check_error([&] { context.check(); }, {"indices[7]"});
      CHECK_NOTHROW(context.check());
    }
  });
}

TEST_CASE("A deferred fault outlives the scratch memory, and moves with its context", "[core]") {
  on_every_backend([](Context& context) {
    const Gatherer gather_rows(context);
    gather_rows(7);
    context.release_scratch();
    CHECK(context.scratch_bytes() == 0);
    gather_rows(8);
    Context heir = std::move(context);
    check_error([&] { heir.check(); }, {"indices[7]"});
  });
}

TEST_CASE("A deferred fault outlives the arrays of its call", "[core]") {
  on_every_backend([](Context& context) {
    {
      const Gatherer gather_rows(context);
      gather_rows(7);
      context.fence();
    }
    check_error([&] { context.check(); }, {"indices[7] is out of range"});
  });
}

TEST_CASE("Every fault that a kernel finds can be deferred", "[core]") {
  on_every_backend([](Context& context) {
    const Numbers wild(context, Type::int32, {1, 9, 1});
    const Numbers twice(context, Type::int32, {1, 0, 1});
    const Numbers large(context, Type::int32, {1 << 30, 1 << 30, 0});
    const Numbers to = blank(context, Type::int32, 3);
    const Numbers tight = blank(context, Type::int32, 1);
    const Numbers count = counter(context);
    const auto check_deferred = [&](const std::vector<std::string>& parts) {
      check_error([&] { context.check(); }, parts);
    };
    constexpr Check later = Check::later;

    scatter(context, wild, {large}, {to}, {.check = later});
    check_deferred({"trommel::scatter", "targets[1] is out of range"});
    partition_by(context, wild, 2, {}, {}, to, {.check = later});
    check_deferred({"trommel::partition_by", "destinations[1] is out of range"});
    compact(context, wild, {large}, {tight}, {.count = count, .check = later});
    check_deferred({"trommel::compact", "needs 3"});
    run_lengths(context, wild, to, tight, {.count = count, .check = later});
    check_deferred({"trommel::run_lengths", "needs 3"});
    inclusive_scan(context, large, to, {.check = later});
    check_deferred({"trommel::inclusive_scan", "through in[1]"});
    permute(context, twice, {wild}, {.check = later});
    check_deferred({"trommel::permute"});
    CHECK(wild.values() == std::vector<Index>{1, 9, 1});
    CHECK_NOTHROW(tight.bytes());

    const Cargo cargo(context, {{8}}, 10, 10);
    for (const Move& move : moves()) {
      move.run(context, {cargo.from(), cargo.to(), 10, 11, later});
      check_deferred({"trommel::" + move.call, "size is 11"});
    }
  });
}

TEST_CASE("What the host can see is never deferred", "[core]") {
  on_every_backend([](Context& context) {
    const Numbers zeros(context, Type::int32, {0, 0});
    check_error([&] { gather(context, zeros, {zeros}, {zeros}, {.check = Check::later}); }, {"overlaps"});
    CHECK_NOTHROW(context.check());
  });
}

TEST_CASE("A bare instance cannot defer a check", "[core]") {
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<int*> zeros("zeros", 3);
  const Kokkos::View<int*> to("to", 3);
  check_error([&] { gather(exec, zeros, {zeros}, {to}, {.check = Check::later}); },
              {"trommel::gather", "Check::later", "Context"});
  check_error([&] { exclusive_scan(exec, zeros, to, {.check = Check::later}); }, {"Check::later"});
  check_error([&] { compact(exec, zeros, {zeros}, {to}, {.check = Check::later}); }, {"Check::later"});
}

}  // namespace trommel::test
