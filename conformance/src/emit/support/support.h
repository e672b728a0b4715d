// What every file of the program shares. It includes no system header, so that the program's own
// names cannot collide with one.

// A stand-in for NSObject, which is what traces call it.
#ifdef __clang__
__attribute__((objc_root_class))
#endif
@interface Root {
    Class isa;
}
+ (id)alloc;
@end

// Each prints a line of the trace, and nests under it what the next statement prints.
#define TRACE(label) for (int inside = enter_method(label, self); inside; inside = leave())
#define STEP(label) for (int inside = enter_step(label); inside; inside = leave())
#define CONSTRUCTOR(label) for (int inside = enter_constructor(label); inside; inside = leave())

// The `throw` step, and a step that goes on after an exception.
#define THROW() do { print_line("throw"); @throw (id)0; } while (0)
#define CATCH(step) \
    do { int outer = depth; @try { step; } @catch (id _) { depth = outer; } } while (0)

// In a program with threads, the main thread waits for the others after each step.
#define THEN_SYNC(step) do { step; sync_point(); } while (0)

// Shows that the loader has done its work, so that what goes wrong next is the runtime's fault.
void say_started(void);

// Calls a function of the executable's before the runtime's own start, where the loader can.
#ifdef __ELF__
#define EARLY(function) \
    __attribute__((used, section(".preinit_array"))) static void (*early_##function)(void) = function
#else
#define EARLY(function)
#endif

int enter_method(const char *label, id receiver);
int enter_step(const char *label);
int enter_constructor(const char *label);
int leave(void);
void sync_point(void);

// The level of nesting of the next line.
extern int depth;
void print_line(const char *line);

// None of these sends a message, so none sets off +initialize.
#define CLASS(name) find_class(#name)
id find_class(const char *name);
// Looking a class up makes Apple's runtime set it up, or realize it, which hides the code that does
// so on demand. Where there is such code, this gives the class's bare address. The function came
// with that code, and only its presence tells: objc4 makes it say no, for the sake of Swift.
#ifdef __MACH__
__attribute__((weak_import)) _Bool _objc_supportsLazyRealization(void);
#define LINKED_CLASS(name) ({ \
    extern char OBJC_CLASS_$_##name; \
    _objc_supportsLazyRealization ? (id)&OBJC_CLASS_$_##name : CLASS(name); \
})
#else
#define LINKED_CLASS CLASS
#endif
id metaclass_of(id cls);
id instance_of(id cls);
// Disposing of an object could send a message, so each is kept.
id keep(id object);
// The class of this name, which is made at run time when it is first asked for.
id subclass_of(id superclass, const char *name);

// Opens a file that lies beside the executable, or for null the executable itself.
void open_image(const char *name);
void exchange(id first_class, SEL first, id second_class, SEL second);
// `result` is the type encoding of what the selector returns.
void add_method(id cls, SEL selector, char result, id source_class, SEL source);
void replace_method(id cls, SEL selector, char result, id source_class, SEL source);
void start_thread(void (*send)(void *), void *receiver, const char *selector);
void print_conforms(id cls, void *protocol);
void list_implementations(id cls, SEL selector);
void list_properties(id cls);
void list_class_properties(id cls);
void list_protocols(id cls);
void list_ivars(id cls);
