// GNUstep's libobjc2.
#include <objc/runtime.h>
#include <objc/hooks.h>

#define SHIM_SUPPORTS_THREADS
#define SHIM_SUPPORTS_EXCEPTIONS
#define SHIM_SUPPORTS_CONSTRUCTORS
#define SHIM_SUPPORTS_ADD
#define SHIM_SUPPORTS_CLASS_PROPERTIES
#define SHIM_SUPPORTS_CONFORMS
#define SHIM_SUPPORTS_RUNTIME_CLASSES
#define SHIM_INITIALIZE_IS_OPTIONAL

// With this, as in GNUstep's NSObject, `[Class alloc]` sends no message unless a class overrides it.
#define SHIM_ROOT_METHODS + (void)_TrivialAllocInit {}

static id shim_new(Class cls) {
    return class_createInstance(cls, 0);
}

static IMP shim_handler;

static IMP shim_find_handler(id receiver, SEL selector) {
    return shim_handler;
}

static void shim_forward_to(IMP handler) {
    shim_handler = handler;
    __objc_msg_forward2 = shim_find_handler;
}
