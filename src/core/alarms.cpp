#include "core/alarms.hpp"

#include <utility>

namespace trommel::detail {

Alarms::Mailbox& Alarms::mailbox(const AnySpace& space) {
  if (!mailbox_) {
    firsts_ = allocate(space, "trommel::alarms", capacity * sizeof(FirstFault));
    fill(space, firsts_.get(), 0xff, capacity * sizeof(FirstFault));
    mailbox_ = allocate(space, "trommel::alarms", sizeof(Mailbox), Place::staging);
    *static_cast<Mailbox*>(mailbox_.get()) = {};
  }
  return *static_cast<Mailbox*>(mailbox_.get());
}

std::size_t Alarms::begin_call(const AnySpace& space) {
  if (open_.size() + most_per_call > capacity) close_all(space);
  return open_.size();
}

Alarm Alarms::open(const AnySpace& space, Describe describe) {
  std::uint32_t* is_raised = mailbox(space).is_raised + open_.size();
  const Alarm alarm{static_cast<FirstFault*>(firsts_.get()) + open_.size(), is_raised};
  open_.push_back(std::move(describe));
  return alarm;
}

std::optional<std::string> Alarms::close(const AnySpace& space, std::size_t first) {
  std::optional<std::string> message;
  if (first == open_.size()) return message;
  wait_for(space);
  for (std::size_t a = first; a < open_.size(); ++a) {
    if (std::exchange(mailbox(space).is_raised[a], 0) == 0) continue;
    FirstFault* slot = static_cast<FirstFault*>(firsts_.get()) + a;
    FirstFault fault{};
    copy_to_host(space, &fault, slot, sizeof fault);
    fill(space, slot, 0xff, sizeof fault);
    wait_for(space);
    if (!message && open_[a]) message = open_[a](fault.index());
  }
  open_.resize(first);
  return message;
}

void Alarms::ignore(std::size_t first) noexcept {
  for (std::size_t a = first; a < open_.size(); ++a) open_[a] = nullptr;
}

void Alarms::close_all(const AnySpace& space) {
  auto message = close(space, 0);
  if (!untaken_) untaken_ = std::move(message);
}

std::optional<std::string> Alarms::take_fault(const AnySpace& space) {
  close_all(space);
  return std::exchange(untaken_, std::nullopt);
}

void Alarms::release(const AnySpace& space) {
  close_all(space);
  mailbox_.reset();
  firsts_.reset();
}

}  // namespace trommel::detail
