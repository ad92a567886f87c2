#include "section-stack.h"

#include "easel.h"
#include "scrap.h"
#include "workspace/arrangement.h"

#define MIN_BODY_HEIGHT 42
#define MAX_NATURAL_SHARE 0.31
#define GREEDY_WEIGHT 1.15
#define DRAG_THRESHOLD 4
#define KEY_STEP (2 * WEFT_ROW_HEIGHT)

typedef struct {
    WeftSection *section;
    int chosen_height; /* of its body, by the user; or 0 */
    int y, heading_height, wanted_height, weight, body_height;
} Slot;

struct _WeftSectionStack {
    GtkWidget parent;
    WeftViewpoint *viewpoint;
    Slot *slots;
    guint n_slots;

    Slot *above, *below; /* what is being resized, and how tall they were */
    int above_height, below_height;
    WeftSection *carried; /* by its title */
    double press_y;
};

G_DEFINE_FINAL_TYPE(WeftSectionStack, weft_section_stack, GTK_TYPE_WIDGET)

static WeftDocument *
get_document(WeftSectionStack *self)
{
    return weft_viewpoint_get_document(self->viewpoint);
}

static Slot *
find_greediest(WeftSectionStack *self)
{
    Slot *best = NULL;

    for (Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++) {
        if (weft_section_is_open(slot->section) &&
            (best == NULL || weft_section_get_claim(slot->section) > weft_section_get_claim(best->section)))
            best = slot;
    }
    return best;
}

static int
choose_body_height(const Slot *slot, int height, int room)
{
    int wanted = weft_section_get_natural_height(slot->section, height);

    wanted = slot->chosen_height > 0 ? slot->chosen_height : MIN(wanted, (int)(room * MAX_NATURAL_SHARE));
    return MAX(wanted, MIN_BODY_HEIGHT);
}

/* The bodies, if none that the user has not sized is taller than @limit times its weight. Returns
 * their sum. */
static int
size_bodies(WeftSectionStack *self, int limit)
{
    int sum = 0;

    for (Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++) {
        slot->body_height = slot->wanted_height;
        if (slot->chosen_height == 0 && slot->body_height > limit * slot->weight)
            slot->body_height = MAX(weft_section_round_height(slot->section, limit * slot->weight), MIN_BODY_HEIGHT);
        sum += slot->body_height;
    }
    return sum;
}

static gboolean
is_unsized_chart(const Slot *slot)
{
    return slot->body_height > 0 && slot->chosen_height == 0 &&
           weft_section_get_claim(slot->section) == WEFT_CLAIM_CHART;
}

/* What a short list of rows would leave blank is better spent on a chart. */
static void
pass_on_blank_room(WeftSectionStack *self, Slot *greediest, int height)
{
    int blank =
        greediest->body_height - MAX(weft_section_get_natural_height(greediest->section, height), MIN_BODY_HEIGHT);

    if (weft_section_get_claim(greediest->section) != WEFT_CLAIM_ROWS || greediest->chosen_height > 0 || blank <= 0)
        return;
    for (Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++) {
        if (is_unsized_chart(slot)) {
            slot->body_height += blank;
            greediest->body_height -= blank;
            return;
        }
    }
}

/* Where there are only charts to give it to, none has a better claim to the room than another. */
static void
level_charts(WeftSectionStack *self, const Slot *greediest)
{
    int total = 0, count = 0;

    if (weft_section_get_claim(greediest->section) != WEFT_CLAIM_CHART || greediest->chosen_height > 0)
        return;
    for (const Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++) {
        total += is_unsized_chart(slot) ? slot->body_height : 0;
        count += is_unsized_chart(slot);
    }
    for (Slot *slot = self->slots; slot < self->slots + self->n_slots && count > 0; slot++) {
        if (is_unsized_chart(slot)) {
            slot->body_height = total / count--;
            total -= slot->body_height;
        }
    }
}

/* Small sections get what they want and large ones parts by weight, of what the greediest can spare. */
static void
share_height(WeftSectionStack *self, int height)
{
    Slot *greediest = find_greediest(self), *end = self->slots + self->n_slots;
    int room = height, weights = 0;

    for (Slot *slot = self->slots; slot < end; slot++) {
        slot->chosen_height = weft_arrangement_get_height(get_document(self), weft_section_get_id(slot->section));
        slot->heading_height = weft_section_get_heading_height(slot->section);
        room -= slot->heading_height;
    }
    for (Slot *slot = self->slots; slot < end; slot++) {
        slot->wanted_height = weft_section_is_open(slot->section) ? choose_body_height(slot, height, room) : 0;
        slot->weight = slot->wanted_height == 0 ? 0 : weft_section_is_favoured(slot->section) ? 2 : 1;
        weights += slot->weight;
    }
    if (greediest != NULL)
        greediest->wanted_height = 0;

    int kept = (int)(room * GREEDY_WEIGHT / MAX(weights, 3));
    int spare = room - (greediest != NULL && greediest->chosen_height > 0 ? MIN(kept, greediest->chosen_height) : kept);
    int limit = room, taken;

    while ((taken = size_bodies(self, limit)) > spare && limit > MIN_BODY_HEIGHT / 2)
        limit--;
    for (Slot *slot = self->slots; slot < end && taken > MAX(room - MIN_BODY_HEIGHT, 0); slot++)
        slot->body_height = slot->body_height * MAX(room - MIN_BODY_HEIGHT, 0) / taken;
    for (Slot *slot = self->slots; slot < end; slot++)
        room -= slot->body_height;
    if (greediest != NULL) {
        greediest->body_height = MAX(room, 0);
        pass_on_blank_room(self, greediest, height);
        level_charts(self, greediest);
    }
}

static void
weft_section_stack_size_allocate(GtkWidget *widget, int width, int height, G_GNUC_UNUSED int baseline)
{
    WeftSectionStack *self = WEFT_SECTION_STACK(widget);
    int y = 0;

    share_height(self, height);
    for (Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++) {
        int least = 0;

        slot->y = y;
        if (!gtk_widget_get_visible(GTK_WIDGET(slot->section)))
            continue;
        gtk_widget_measure(GTK_WIDGET(slot->section), GTK_ORIENTATION_VERTICAL, width, &least, NULL, NULL, NULL);
        y += MAX(slot->heading_height + slot->body_height, least);
        gtk_widget_size_allocate(GTK_WIDGET(slot->section), &(GtkAllocation){0, slot->y, width, y - slot->y}, -1);
    }
}

static void
weft_section_stack_measure(GtkWidget *widget, GtkOrientation orientation, G_GNUC_UNUSED int for_size, int *minimum,
                           int *natural, G_GNUC_UNUSED int *minimum_baseline, G_GNUC_UNUSED int *natural_baseline)
{
    *minimum = 0;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
         child = gtk_widget_get_next_sibling(child)) {
        int least = 0;

        gtk_widget_measure(child, orientation, -1, &least, NULL, NULL, NULL);
        if (orientation == GTK_ORIENTATION_VERTICAL && weft_section_is_open(WEFT_SECTION(child)))
            least = MAX(least, weft_section_get_heading_height(WEFT_SECTION(child)) + MIN_BODY_HEIGHT);
        *minimum = orientation == GTK_ORIENTATION_VERTICAL ? *minimum + least : MAX(*minimum, least);
    }
    *natural = *minimum;
}

WeftSection *
weft_section_stack_get_neighbour(WeftSection *section, int direction)
{
    GtkWidget *other = GTK_WIDGET(section);

    do
        other = direction < 0 ? gtk_widget_get_prev_sibling(other) : gtk_widget_get_next_sibling(other);
    while (other != NULL && !gtk_widget_get_visible(other));
    return WEFT_SECTION(other);
}

/* The section whose heading is at @y, or NULL. */
static WeftSection *
find_heading(WeftSectionStack *self, double y)
{
    for (const Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++) {
        if (y >= slot->y && y < slot->y + slot->heading_height)
            return slot->section;
    }
    return NULL;
}

/* It trades places with a neighbour once the pointer is half way to where its heading would then be. */
static void
carry_to(WeftSectionStack *self, double y)
{
    GtkAllocation own, other;

    gtk_widget_get_allocation(GTK_WIDGET(self->carried), &own);

    WeftSection *neighbour = weft_section_stack_get_neighbour(self->carried, y < own.y ? -1 : 1);

    if (neighbour == NULL)
        return;
    gtk_widget_get_allocation(GTK_WIDGET(neighbour), &other);

    double reach = MAX(other.height / 2, weft_section_get_heading_height(self->carried));

    /* After a trade, the old places stand until the next frame. */
    if ((other.y < own.y) == (y < own.y) &&
        (y < own.y ? own.y - y > other.height / 2.0 : y - own.y > reach + DRAG_THRESHOLD))
        weft_arrangement_move_past(get_document(self), weft_section_get_id(self->carried),
                                   weft_section_get_id(neighbour));
}

static void
on_drag_begin(WeftSectionStack *self, double x, double y, GtkGesture *gesture)
{
    gboolean is_past_heading = FALSE;

    self->above = self->below = NULL;
    self->press_y = y;
    self->carried = x < weft_viewpoint_get_state(self->viewpoint)->name_width ? find_heading(self, y) : NULL;
    if (self->carried != NULL)
        return;
    for (Slot *slot = self->slots; slot < self->slots + self->n_slots && self->below == NULL; slot++) {
        is_past_heading |= y >= slot->y && y < slot->y + slot->heading_height;
        if (weft_section_is_open(slot->section))
            *(is_past_heading ? &self->below : &self->above) = slot;
    }
    if (self->above == NULL || self->below == NULL) {
        gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_DENIED);
        return;
    }
    self->above_height = self->above->body_height;
    self->below_height = self->below->body_height;
}

/* The other sections stay as they are. */
static void
resize_by(WeftSectionStack *self, int distance)
{
    int change = MAX(MIN(distance, self->below_height - MIN_BODY_HEIGHT), MIN_BODY_HEIGHT - self->above_height);

    self->above->body_height = self->above_height + change;
    self->below->body_height = self->below_height - change;
    for (const Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++) {
        if (slot->body_height > 0)
            weft_arrangement_set_height(get_document(self), weft_section_get_id(slot->section), slot->body_height);
    }
    gtk_widget_queue_allocate(GTK_WIDGET(self));
}

static void
on_drag_update(WeftSectionStack *self, G_GNUC_UNUSED double dx, double dy, GtkGesture *gesture)
{
    if (self->above == NULL && self->carried == NULL)
        return;

    /* Until then it may be a click on one of the heading's buttons. */
    if (fabs(dy) < DRAG_THRESHOLD && gtk_gesture_get_sequence_state(gesture, NULL) != GTK_EVENT_SEQUENCE_CLAIMED)
        return;
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
    if (self->carried != NULL)
        carry_to(self, self->press_y + dy);
    else
        resize_by(self, (int)round(dy));
}

/* NULL if it has none. */
static Slot *
find_slot(WeftSectionStack *self, const WeftOutput *output)
{
    for (Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++) {
        if (slot->section != NULL && weft_section_is_for(slot->section, output))
            return slot;
    }
    return NULL;
}

/* The slot that @output had, which is emptied, or else a new one. */
static Slot
take_slot(WeftSectionStack *self, const WeftOutput *output)
{
    Slot *slot = find_slot(self, output);

    return (Slot){slot != NULL ? g_steal_pointer(&slot->section)
                               : WEFT_SECTION(weft_scrap_mark_part(weft_section_new(self->viewpoint, output)))};
}

/* Most views of the catalog are never shown, and get no section. */
static GPtrArray *
dup_outputs(WeftSectionStack *self)
{
    GPtrArray *order = weft_arrangement_dup_order(get_document(self));

    for (guint i = order->len; i-- > 0;) {
        const WeftOutput *output = order->pdata[i];
        const WeftVerdict *verdict = weft_viewpoint_find_verdict(self->viewpoint, output->kind, output->id);

        if (find_slot(self, output) == NULL && !weft_document_shows(get_document(self), verdict))
            g_ptr_array_remove_index(order, i);
    }
    return order;
}

static gboolean
has_slots_for(WeftSectionStack *self, const GPtrArray *order)
{
    for (guint i = 0; i < self->n_slots && i < order->len; i++) {
        if (!weft_section_is_for(self->slots[i].section, order->pdata[i]))
            return FALSE;
    }
    return self->n_slots == order->len;
}

/* A view that stays keeps its section, and so its size, its folds and its scroll. */
static void
arrange(WeftSectionStack *self)
{
    g_autoptr(GPtrArray) order = dup_outputs(self);

    if (has_slots_for(self, order))
        return;

    Slot *slots = g_new(Slot, order->len);

    for (guint i = 0; i < order->len; i++) {
        slots[i] = take_slot(self, order->pdata[i]);
        gtk_widget_insert_before(GTK_WIDGET(slots[i].section), GTK_WIDGET(self), NULL);
    }
    for (Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++) {
        if (slot->section == self->carried)
            self->carried = NULL;
        if (slot->section != NULL)
            gtk_widget_unparent(GTK_WIDGET(slot->section));
    }
    g_free(self->slots);
    self->slots = slots;
    self->n_slots = order->len;
    self->above = self->below = NULL;
    gtk_widget_queue_resize(GTK_WIDGET(self));
}

static void
on_change(WeftSectionStack *self, guint changes)
{
    if ((changes & WEFT_CHANGE_SCENE) != 0)
        arrange(self);
}

WeftSection *
weft_section_stack_get_current(WeftSectionStack *self)
{
    GtkWidget *focused = gtk_widget_get_focus_child(GTK_WIDGET(self));
    const Slot *greediest = find_greediest(self);

    if (focused != NULL && gtk_widget_get_visible(focused))
        return WEFT_SECTION(focused);
    return greediest != NULL ? greediest->section : NULL;
}

/* At the cost of the next open section or, for the last, of the one before it. */
static void
on_grow(GtkWidget *widget, G_GNUC_UNUSED const char *name, GVariant *parameter)
{
    WeftSectionStack *self = WEFT_SECTION_STACK(widget);
    WeftSection *current = weft_section_stack_get_current(self);

    self->above = self->below = NULL;
    for (Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++) {
        if (slot->body_height > 0 && (self->above == NULL || self->above->section != current)) {
            self->above = self->below;
            self->below = slot;
        }
    }
    if (self->above != NULL && (self->above->section == current || self->below->section == current)) {
        self->above_height = self->above->body_height;
        self->below_height = self->below->body_height;
        resize_by(self, g_variant_get_int32(parameter) * (self->above->section == current ? KEY_STEP : -KEY_STEP));
    }
    self->above = self->below = NULL;
}

static gboolean
weft_section_stack_grab_focus(GtkWidget *widget)
{
    Slot *greediest = find_greediest(WEFT_SECTION_STACK(widget));

    return greediest != NULL && gtk_widget_grab_focus(gtk_widget_get_last_child(GTK_WIDGET(greediest->section)));
}

static void
weft_section_stack_dispose(GObject *object)
{
    WeftSectionStack *self = WEFT_SECTION_STACK(object);

    weft_widget_unparent_children(GTK_WIDGET(self));
    g_clear_pointer(&self->slots, g_free);
    self->n_slots = 0;
    g_clear_object(&self->viewpoint);
    G_OBJECT_CLASS(weft_section_stack_parent_class)->dispose(object);
}

static void
weft_section_stack_class_init(WeftSectionStackClass *class)
{
    G_OBJECT_CLASS(class)->dispose = weft_section_stack_dispose;
    GTK_WIDGET_CLASS(class)->measure = weft_section_stack_measure;
    GTK_WIDGET_CLASS(class)->size_allocate = weft_section_stack_size_allocate;
    GTK_WIDGET_CLASS(class)->grab_focus = weft_section_stack_grab_focus;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "sections.grow", "i", on_grow);
    gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(class), GDK_KEY_Down, GDK_ALT_MASK | GDK_SHIFT_MASK,
                                        "sections.grow", "i", 1);
    gtk_widget_class_add_binding_action(GTK_WIDGET_CLASS(class), GDK_KEY_Up, GDK_ALT_MASK | GDK_SHIFT_MASK,
                                        "sections.grow", "i", -1);
}

static void
weft_section_stack_init(WeftSectionStack *self)
{
    GtkEventController *drag = GTK_EVENT_CONTROLLER(gtk_gesture_drag_new());

    gtk_event_controller_set_propagation_phase(drag, GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    gtk_widget_add_controller(GTK_WIDGET(self), drag);
}

GtkWidget *
weft_section_stack_new(WeftViewpoint *viewpoint)
{
    WeftSectionStack *self =
        g_object_new(WEFT_TYPE_SECTION_STACK, "vexpand", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);

    self->viewpoint = g_object_ref(viewpoint);
    g_signal_connect_object(weft_document_get_keeper(get_document(self)), "layout-changed", G_CALLBACK(arrange), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(get_document(self), "choices-changed", G_CALLBACK(arrange), self, G_CONNECT_SWAPPED);
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
