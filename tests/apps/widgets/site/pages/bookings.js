import ElementPlus, { ElMessage, ElMessageBox } from "element-plus";
import "element-plus/dist/index.css";
import { computed, createApp, reactive, ref } from "vue";
import { api, key, root, saveAndLeave } from "../office.js";

async function list() {
  const rows = ref(await api("booking"));
  const search = ref("");
  const page = ref(1);
  const found = computed(() =>
    rows.value.filter(({ guest, boat }) => `${guest} ${boat}`.toLowerCase().includes(search.value.toLowerCase())));
  async function remove({ id, guest }) {
    await api(`booking/${id}`, "DELETE");
    rows.value = await api("booking");
    ElMessage.success(`Deleted the booking of ${guest}.`);
  }
  return {
    setup: () => ({ search, page, found, remove, open: (id) => location.assign(`/bookings/${id}`) }),
    template: `
      <el-space>
        <el-input v-model="search" placeholder="Search bookings" clearable @input="page = 1" />
        <el-button type="primary" @click="open('new')">New booking</el-button>
      </el-space>
      <el-table :data="found.slice(page * 10 - 10, page * 10)">
        <el-table-column prop="guest" label="Guest" />
        <el-table-column prop="boat" label="Boat" />
        <el-table-column prop="arrival" label="Arrival" />
        <el-table-column prop="nights" label="Nights" />
        <el-table-column><template #default="{ row }">
          <el-button size="small" @click="open(row.id)">Edit</el-button>
          <el-popconfirm title="Delete this booking?" @confirm="remove(row)">
            <template #reference><el-button size="small" type="danger">Delete</el-button></template>
          </el-popconfirm>
        </template></el-table-column>
      </el-table>
      <el-pagination v-model:current-page="page" layout="total, prev, pager, next" :total="found.length" />`,
  };
}

async function form() {
  const blank = { guest: "", boat: "", pilot: "", arrival: "", berth: [], nights: 1, payment: "Card", power: false };
  const [{ payments }, boats, crew, berths, saved] = await Promise.all([
    api("choices"), api("boat"), api("crew"), api("berth"), key === "new" ? blank : api(`booking/${key}`),
  ]);
  const option = (value) => ({ value, label: value });
  const tree = (rows, [level, ...deeper]) =>
    [...new Set(rows.map((row) => row[level]))].map((value) => ({
      ...option(value),
      children: deeper.length ? tree(rows.filter((row) => row[level] === value), deeper) : undefined,
    }));
  const booking = reactive(saved);
  const fields = ref();
  const rules = Object.fromEntries(
    ["guest", "boat", "arrival", "berth"].map((name) => [name, { required: true, message: `Please give the ${name}` }]));
  async function save() {
    try {
      await fields.value.validate();
      await ElMessageBox.confirm(`Save the booking of ${booking.guest}?`, "Booking", { confirmButtonText: "Confirm" });
    } catch {
      return; // Invalid, or cancelled.
    }
    await saveAndLeave("booking", booking, `the booking of ${booking.guest}`);
  }
  return {
    setup: () => ({
      booking, fields, rules, payments, save,
      boats: boats.map(({ name }) => option(name)),
      pilots: crew.map(({ name }) => option(name)),
      berths: tree(berths, ["basin", "pontoon", "name"]),
    }),
    template: `
      <el-form ref="fields" :model="booking" :rules="rules" label-width="120px" style="max-width: 560px">
        <el-form-item label="Guest" prop="guest"><el-input v-model="booking.guest" /></el-form-item>
        <el-form-item label="Boat" prop="boat"><el-select-v2 v-model="booking.boat" :options="boats" filterable /></el-form-item>
        <el-form-item label="Pilot"><el-select-v2 v-model="booking.pilot" :options="pilots" /></el-form-item>
        <el-form-item label="Arrival" prop="arrival">
          <el-date-picker v-model="booking.arrival" value-format="YYYY-MM-DD" placeholder="Pick a day" />
        </el-form-item>
        <el-form-item label="Berth" prop="berth"><el-cascader v-model="booking.berth" :options="berths" style="width: 100%" /></el-form-item>
        <el-form-item label="Nights"><el-input-number v-model="booking.nights" :min="1" :max="28" /></el-form-item>
        <el-form-item label="Payment"><el-radio-group v-model="booking.payment">
          <el-radio v-for="payment in payments" :value="payment">{{ payment }}</el-radio>
        </el-radio-group></el-form-item>
        <el-form-item label="Shore power"><el-switch v-model="booking.power" /></el-form-item>
        <el-form-item><el-button type="primary" @click="save">Save</el-button></el-form-item>
      </el-form>`,
  };
}

createApp(await (key ? form() : list())).use(ElementPlus).mount(root);
