/* address-map.h: which module was at an address of a process at a time.
 *
 * One thread fills it, in time order; any number may search it once that is done. A first dump reaches back, so an
 * address should be looked up only after the whole trace has been read. */
#pragma once

#include "module.h"

typedef struct WeftAddressMap WeftAddressMap;

WeftAddressMap *weft_address_map_new(void);
void weft_address_map_free(WeftAddressMap *self);

/* A list of all that @pid has mapped follows. The first since the process began or ran exec holds from then; a later
 * one replaces the map at @time_ns. */
void weft_address_map_begin_dump(WeftAddressMap *self, gint64 pid, gint64 time_ns);

/* These copy @module, which says whose it is. It ends what it overlaps. With a size of 0 it holds no address. */
void weft_address_map_add_dumped(WeftAddressMap *self, const WeftModule *module, gint64 time_ns);
void weft_address_map_load(WeftAddressMap *self, const WeftModule *module, gint64 time_ns);

/* Likewise, for a library that is told of only once its constructors have run. Where a dump shows that its place was
 * free, it holds from before @time_ns. */
void weft_address_map_load_late(WeftAddressMap *self, const WeftModule *module, gint64 time_ns);

void weft_address_map_unload(WeftAddressMap *self, gint64 pid, guint64 base, gint64 time_ns);

/* These complete the module that is now at @base, if any. */
void weft_address_map_set_build_id(WeftAddressMap *self, gint64 pid, guint64 base, const guint8 *bytes, gsize size);
void weft_address_map_set_debug_link(WeftAddressMap *self, gint64 pid, guint64 base, const char *name, guint32 crc);

/* The child starts with its parent's map, whatever had its pid before. Inherited modules keep the parent's pid. */
void weft_address_map_fork(WeftAddressMap *self, gint64 parent_pid, gint64 child_pid, gint64 time_ns);

/* Empties the map, at an exec or when the process ends. */
void weft_address_map_exec(WeftAddressMap *self, gint64 pid, gint64 time_ns);

/* Borrowed for the life of the map, or NULL. */
const WeftModule *weft_address_map_find(const WeftAddressMap *self, gint64 pid, guint64 address, gint64 time_ns);

/* Likewise the one with the highest base up to @address, whatever its size. */
const WeftModule *weft_address_map_find_below(const WeftAddressMap *self, gint64 pid, guint64 address, gint64 time_ns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WeftAddressMap, weft_address_map_free)
