// ObjFW's runtime.
#include <ObjFWRT/ObjFWRT.h>
#include <stdlib.h>

#define SHIM_SUPPORTS_THREADS
#define SHIM_SUPPORTS_EXCEPTIONS
#define SHIM_SUPPORTS_CONSTRUCTORS
#define SHIM_SUPPORTS_ADD
#define SHIM_SUPPORTS_CLASS_PROPERTIES
#define SHIM_SUPPORTS_CONFORMS
#define SHIM_SUPPORTS_RUNTIME_CLASSES
#define SHIM_INITIALIZE_IS_OPTIONAL

// It has no method_exchangeImplementations or class_copyProtocolList.
#define SHIM_LACKS_EXCHANGE
#define SHIM_LACKS_PROTOCOLS

// Nor has it this function. Compilers lay a method out as its name, its types and its code.
#define method_getImplementation(method) (((IMP *)(method))[2])

// Its class_copyMethodList leaves out categories' methods, and this lookup sends no message.
#define has_method(cls, selector) (class_getInstanceMethod(cls, selector) != 0)

// Release 1.3 has no class_createInstance.
static id shim_new(Class cls) {
    Class *object = calloc(1, class_getInstanceSize(cls));
    *object = cls;
    return (id)object;
}

// Clang calls this for `super` in a category's class method, and the runtime does not have it.
Class objc_get_meta_class(const char *name) {
    return object_getClass((id)objc_getRequiredClass(name));
}

static void shim_forward_to(IMP handler) {
    objc_setForwardHandler(handler, handler);
}
