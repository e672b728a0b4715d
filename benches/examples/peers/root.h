#ifdef __clang__
__attribute__((objc_root_class))
#endif
@interface Root {
    Class isa;
}
- (void)ping;
@end

// How many method bodies have run.
extern long calls;

// Called when the dynamic loader has done its part for the plugin.
void start_clock(void);
