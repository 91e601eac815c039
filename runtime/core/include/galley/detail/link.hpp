#pragma once

namespace galley::detail {

/// A member of a circular list, or its head. Alone, it is linked to itself.
struct Link {
    Link* previous = this;
    Link* next = this;

    Link() noexcept = default;
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;

    [[nodiscard]] bool is_alone() const noexcept { return next == this; }

    void unlink() noexcept {
        previous->next = next;
        next->previous = previous;
        previous = next = this;
    }

    /// Moves `link` to the end of the list that this heads.
    void push_back(Link& link) noexcept {
        link.unlink();
        link.previous = previous;
        link.next = this;
        previous->next = &link;
        previous = &link;
    }

    /// Moves all of the list that `head` heads to the end of this one.
    void append_all(Link& head) noexcept {
        if (head.is_alone()) return;
        previous->next = head.next;
        head.next->previous = previous;
        previous = head.previous;
        previous->next = this;
        head.previous = head.next = &head;
    }
};

}  // namespace galley::detail
