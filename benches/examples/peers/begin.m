// The plugin's first constructor. The runtime's own, which attach the categories, come after it.
__attribute__((constructor(101))) static void begin(void) {
    start_clock();
}
