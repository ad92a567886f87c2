namespace shapes {
template <typename T> struct Box {
    T grow(T by) const { return by + 1; }
};
}

int main() { return shapes::Box<int>().grow(1); }
