#include "section-stack.h"

#include "easel.h"
#include "section.h"

#define MIN_BODY_HEIGHT 42
#define MAX_NATURAL_SHARE 0.4
#define GREEDY_WEIGHT 1.15
#define DRAG_THRESHOLD 4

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
};

G_DEFINE_FINAL_TYPE(WeftSectionStack, weft_section_stack, GTK_TYPE_WIDGET)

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

/* Small sections get what they want and large ones parts by weight, of what the greediest can spare. */
static void
share_height(WeftSectionStack *self, int height)
{
    Slot *greediest = find_greediest(self), *end = self->slots + self->n_slots;
    int room = height, weights = 0;

    for (Slot *slot = self->slots; slot < end; slot++) {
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
    if (greediest != NULL)
        greediest->body_height = MAX(room, 0);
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

static void
on_drag_begin(WeftSectionStack *self, G_GNUC_UNUSED double x, double y, GtkGesture *gesture)
{
    gboolean is_past_heading = FALSE;

    self->above = self->below = NULL;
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

static void
on_drag_update(WeftSectionStack *self, G_GNUC_UNUSED double dx, double dy, GtkGesture *gesture)
{
    if (self->above == NULL)
        return;

    /* Until then it may be a click on one of the heading's buttons. */
    if (fabs(dy) < DRAG_THRESHOLD && gtk_gesture_get_sequence_state(gesture, NULL) != GTK_EVENT_SEQUENCE_CLAIMED)
        return;

    int change = MAX(MIN((int)round(dy), self->below_height - MIN_BODY_HEIGHT), MIN_BODY_HEIGHT - self->above_height);

    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);

    /* The others stay as they are. */
    for (Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++)
        slot->chosen_height = slot->body_height > 0 ? slot->body_height : slot->chosen_height;
    self->above->chosen_height = self->above_height + change;
    self->below->chosen_height = self->below_height - change;
    gtk_widget_queue_allocate(GTK_WIDGET(self));
}

/* The slot that @output had, which is emptied, or else a new one. */
static Slot
take_slot(WeftSectionStack *self, const WeftOutput *output)
{
    for (Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++) {
        if (slot->section != NULL && weft_section_is_for(slot->section, output))
            return (Slot){g_steal_pointer(&slot->section), slot->chosen_height};
    }
    return (Slot){WEFT_SECTION(weft_section_new(self->viewpoint, output))};
}

static gboolean
has_slots_for(WeftSectionStack *self, const WeftScene *scene)
{
    for (guint i = 0; i < self->n_slots && i < scene->n_views; i++) {
        if (!weft_section_is_for(self->slots[i].section, scene->views[i].output))
            return FALSE;
    }
    return self->n_slots == scene->n_views;
}

/* A view that stays keeps its section, and so its size, its folds and its scroll. */
static void
on_change(WeftSectionStack *self, guint changes)
{
    const WeftScene *scene = weft_viewpoint_get_scene(self->viewpoint);

    if ((changes & WEFT_CHANGE_SCENE) == 0 || has_slots_for(self, scene))
        return;

    Slot *slots = g_new(Slot, scene->n_views);

    for (guint i = 0; i < scene->n_views; i++) {
        slots[i] = take_slot(self, scene->views[i].output);
        gtk_widget_insert_before(GTK_WIDGET(slots[i].section), GTK_WIDGET(self), NULL);
    }
    for (Slot *slot = self->slots; slot < self->slots + self->n_slots; slot++) {
        if (slot->section != NULL)
            gtk_widget_unparent(GTK_WIDGET(slot->section));
    }
    g_free(self->slots);
    self->slots = slots;
    self->n_slots = scene->n_views;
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
    weft_viewpoint_follow(viewpoint, G_CALLBACK(on_change), self);
    return GTK_WIDGET(self);
}
