# A linker that damages what lld writes: sh damage.sh HOW ARGUMENT...
set -e
how=$1
shift
ld64.lld-19 "$@"
for argument; do
    [ "$previous" != -o ] || output=$argument
    previous=$argument
done

# The offset of each place in the output that matches a pattern.
places() { LC_ALL=C grep -obUaP "$1" "$output" | cut -d: -f1; }

# overwrite PATTERN DISTANCE BYTES writes BYTES at that distance from each match.
overwrite() {
    for place in $(places "$1"); do
        printf "$3" | dd of="$output" bs=1 seek=$((place + $2)) conv=notrunc status=none
    done
}

# move SECTION SEGMENT
move() { overwrite "(?=$1)[\\w\\x00]{16}__DATA" 16 "$2\\0"; }

DYLD_INFO='\x22\x00\x00\x80\x30\x00\x00\x00'
CHAINED_FIXUPS='\x34\x00\x00\x80\x10\x00\x00\x00'

case $how in
    other-data-segment) move __objc_ __DATA_DIRTY ;;
    foreign-segment) move __objc_ __FOO ;;
    foreign-categories) move __objc_catlist __FOO ;;
    foreign-image-info) move __objc_imageinfo __FOO ;;
    no-image-info) overwrite __objc_imageinfo 2 X ;;
    two-category-lists) overwrite __objc_classlist 0 '__objc_catlist\0\0' ;;
    no-method-symbol) overwrite '\+\[\w+\(\w+\) load\]' 0 X ;;
    no-constructor-symbol) overwrite _constructor_ 1 X ;;
    no-rebases) overwrite "$DYLD_INFO" 12 '\0\0\0\0' ;;
    no-binds) overwrite "$DYLD_INFO" 20 '\0\0\0\0' ;;
    # The command becomes LC_SOURCE_VERSION, which is as long.
    no-chains) overwrite "$CHAINED_FIXUPS" 0 '\52\0\0\0' ;;
esac
