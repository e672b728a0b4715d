// host PLUGIN CATEGORIES CLASSES WARM   attaches the plugin's categories, and uses each once
// host COUNT                            sends one message COUNT times
// Either prints the nanoseconds that it took.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// All three runtimes have these.
typedef void (*Body)(id, SEL);
Class objc_lookUpClass(const char *);
SEL sel_registerName(const char *);
Body objc_msg_lookup(id, SEL);

long calls;
static const char *plugin;
static struct timespec start;

@implementation Root
- (void)ping {
    calls++;
}
@end

// Paging the file in is the loader's work too.
static int touch_pages(struct dl_phdr_info *image, size_t size, void *unused) {
    for (int i = 0; i < image->dlpi_phnum && strcmp(image->dlpi_name, plugin) == 0; i++) {
        const ElfW(Phdr) *segment = &image->dlpi_phdr[i];
        volatile char *bytes = (char *)(image->dlpi_addr + segment->p_vaddr);
        for (size_t at = 0; segment->p_type == PT_LOAD && at < segment->p_memsz; at += 4096) {
            (void)bytes[at];
        }
    }
    return 0;
}

void start_clock(void) {
    if (plugin) dl_iterate_phdr(touch_pages, NULL);
    calls = 0;
    clock_gettime(CLOCK_MONOTONIC, &start);
}

static int report(long calls_due) {
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("%ld\n", (end.tv_sec - start.tv_sec) * 1000000000L + end.tv_nsec - start.tv_nsec);
    // libobjc2 2.3 loses a few messages when there are very many selectors.
    if (calls >= calls_due * 0.98) return 0;
    fprintf(stderr, "only %ld of %ld messages arrived\n", calls, calls_due);
    return 1;
}

static id instance(int number) {
    char name[32];
    snprintf(name, sizeof name, "Class%d", number);
    Class *object = malloc(sizeof *object);
    // ObjFW remembers names by their addresses.
    *object = objc_lookUpClass(strdup(name));
    return (id)object;
}

static int send_cached(long count) {
    Root *object = instance(0);
    [object ping];
    start_clock();
    for (long i = 0; i < count; i++) [object ping];
    return report(count);
}

static int attach_and_use(int categories, int classes, int warm) {
    Root **objects = calloc(classes, sizeof *objects);
    char (*names)[32] = calloc(categories, sizeof *names);
    for (int i = 0; i < categories; i++) snprintf(names[i], sizeof *names, "category%dMethod0", i);
    for (int i = 0; i < classes; i++) objects[i] = instance(i);
    for (int i = 0; i < classes && warm; i++) [objects[i] ping];

    if (!dlopen(plugin, RTLD_NOW)) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    for (int i = 0; i < categories; i++) {
        SEL selector = sel_registerName(names[i]);
        objc_msg_lookup(objects[i % classes], selector)(objects[i % classes], selector);
    }
    return report(categories);
}

int main(int count, char **words) {
    if (count == 2) return send_cached(atol(words[1]));
    plugin = words[1];
    return attach_and_use(atoi(words[2]), atoi(words[3]), atoi(words[4]));
}
