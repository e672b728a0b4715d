// The root class, and the functions that print the trace. All that depends on the runtime is in
// shim.h.

#import "shim.h"
#import "support.h"
#import "printing.h"

// Declared here, so that a cross build needs no SDK.
int dprintf(int, const char *, ...);
int vasprintf(char **, const char *, __builtin_va_list);
void *dlopen(const char *, int);
char *dlerror(void);
char *strrchr(const char *, int);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, __SIZE_TYPE__);
__SIZE_TYPE__ strlen(const char *);
void *calloc(__SIZE_TYPE__, __SIZE_TYPE__);
void free(void *);
void _exit(int);

// The shim's headers may have declared dladdr, with a type that is not known here.
#ifndef __MACH__
int find_image(const void *address, const char *info[4]) __asm__("dladdr");
#endif

// The status is that of a shell or a loader which misses a file.
enum { BIND_NOW = 2, CANNOT_RUN = 127 };

// While this is set, a method prints its label and returns.
static int listing;

@implementation Root
#if !defined(INITIALIZE_IS_UNUSED) || !defined(SHIM_INITIALIZE_IS_OPTIONAL)
+ (void)initialize {}
#endif
+ (void)class {}
+ (void)self {}
// An exchange can make this an instance's method, and a listing calls it on the metaclass.
+ (id)alloc {
    return !listing && class_isMetaClass(object_getClass(self)) ? instance_of(self) : self;
}
- (void)class {}
- (id)init { return self; }
#ifdef SHIM_ROOT_METHODS
SHIM_ROOT_METHODS
#endif
@end

int depth;
void (*at_gate)(void);
int (*keep_for_main)(const char *line);

void say_started(void) {
    static int has_said;
    if (!has_said++) dprintf(2, "the test program has started\n");
}

// No signal is raised, so that this is not taken for a crash in the runtime.
void give_up(const char *what, const char *detail) {
    dprintf(2, "the test program gave up: %s %s\n", what, detail);
    _exit(1);
}

void cannot_run(const char *what, const char *detail) {
    dprintf(2, "%s %s\n", what, detail);
    _exit(CANNOT_RUN);
}

// What was allocated for good, newest first. Each block begins with a pointer to the one before.
void **lasting_blocks;

void *allocate_for_good(__SIZE_TYPE__ size) {
    void **block = calloc(1, 2 * sizeof *block + size);
    if (!block) cannot_run("there is no", "memory");
    *block = lasting_blocks;
    lasting_blocks = block;
    // Two pointers' room keeps the alignment that calloc gave.
    return block + 2;
}

char *formatted(const char *format, ...) {
    char *text;
    __builtin_va_list arguments;
    __builtin_va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0) cannot_run("there is no", "memory");
    __builtin_va_end(arguments);
    return text;
}

// Unbuffered, so that a crash loses nothing.
#define PRINT(format, ...) dprintf(1, "%*s" format "\n", 2 * depth, "", __VA_ARGS__)

void print_line(const char *line) {
    PRINT("%s", line);
}

void sync_point(void) {
    if (at_gate) at_gate();
}

// Prints and frees the line with which a message arrives. Returns whether its steps are to run.
static int arrive(char *line) {
    int is_main = !keep_for_main || !keep_for_main(line);
    if (is_main) {
        sync_point();
        print_line(line);
    }
    free(line);
    return is_main;
}

static int hex_digit(char digit) {
    return digit <= '9' ? digit - '0' : digit - 'A' + 10;
}

// A name that the compiler or the runtime might claim is written as `esc_`, then its bytes, with
// `_XX` for each that is no letter or digit. This returns it as it was, for the caller to free.
static char *unescape(const char *name) {
    char *plain = formatted("%s", name), *to = plain;
    while (*name) {
        int escaped = strncmp(name, "esc_", 4) == 0;
        for (name += escaped ? 4 : 0; *name && *name != ':'; name++) {
            if (escaped && *name == '_') {
                *to++ = hex_digit(name[1]) * 16 + hex_digit(name[2]);
                name += 2;
            } else {
                *to++ = *name;
            }
        }
        if (*name) *to++ = *name++;
    }
    *to = 0;
    return plain;
}

static char *class_name_of(id receiver) {
    const char *name = class_getName(object_getClass(receiver));
    return unescape(strcmp(name, "Root") == 0 ? "NSObject" : name);
}

static int label_names_class(const char *label, const char *name) {
    const char *rest = label + strlen("+[");
    if (strncmp(rest, name, strlen(name)) != 0) return 0;
    rest += strlen(name);
    return *rest == ' ' || *rest == '(';
}

int enter_method(const char *label, id receiver) {
    if (listing) {
        print_line(label);
        return 0;
    }
    char *name = class_name_of(receiver);
    char *line = formatted(label_names_class(label, name) ? "%s" : "%s self=%s", label, name);
    free(name);
    return arrive(line) && ++depth;
}

int enter_constructor(const char *label) {
    return arrive(formatted("constructor %s", label)) && ++depth;
}

int enter_step(const char *label) {
    PRINT("> %s", label);
    return ++depth;
}

int leave(void) {
    depth--;
    return 0;
}

// A constructor can run before the runtime has registered its file's selectors.
static const char *name_of(SEL selector) {
    const char *name = sel_getName(selector);
    if (!name) give_up("the runtime has no name for", "a selector");
    return name;
}

char *spell_message(void *receiver, const char *selector) {
    char sign = class_isMetaClass(object_getClass(receiver)) ? '+' : '-';
    char *name = class_name_of(receiver), *plain = unescape(selector);
    char *message = formatted("%c[%s %s]", sign, name, plain);
    free(name);
    free(plain);
    return message;
}

static id unrecognized(id receiver, SEL selector) {
    char *message = spell_message(receiver, name_of(selector));
    arrive(formatted("unrecognized %s", message));
    free(message);
    return 0;
}

// Every image links this one, so this runs before any +load.
__attribute__((constructor)) static void catch_unrecognized(void) {
    shim_forward_to((IMP)unrecognized);
}

id find_class(const char *name) {
    id cls = (id)objc_lookUpClass(name);
    if (!cls) give_up("the runtime has no class", name);
    return cls;
}

id metaclass_of(id cls) {
    return (id)object_getClass(cls);
}

id keep(id object) {
    return *(id *)allocate_for_good(sizeof object) = object;
}

id instance_of(id cls) {
    id instance = shim_new((Class)cls);
    if (!instance) give_up("the runtime cannot make an instance of", class_getName((Class)cls));
    return keep(instance);
}

#ifdef SHIM_SUPPORTS_RUNTIME_CLASSES
id subclass_of(id superclass, const char *name) {
    if (!objc_lookUpClass(name)) {
        Class cls = objc_allocateClassPair((Class)superclass, name, 0);
        if (!cls) give_up("the runtime cannot make the class", name);
        objc_registerClassPair(cls);
    }
    return find_class(name);
}
#endif

// A sanitizer calls dlopen from its own code, so the path must not depend on who the caller is.
static char *path_of_image(const char *name) {
#ifdef __MACH__
    return formatted("@executable_path/%s", name);
#else
    const char *info[4], *slash;
    if (!find_image(path_of_image, info) || !(slash = strrchr(info[0], '/'))) {
        cannot_run("dladdr finds no folder for", name);
    }
    return formatted("%.*s/%s", (int)(slash - info[0]), info[0], name);
#endif
}

void open_image(const char *name) {
    char *path = name ? path_of_image(name) : 0;
    if (!dlopen(path, BIND_NOW)) cannot_run("dlopen failed:", dlerror());
    free(path);
}

void announce_thread(void) {
#ifdef SHIM_ANNOUNCE_THREAD
    SHIM_ANNOUNCE_THREAD();
#endif
}

#import "reflection.h"
