import {
  Autocomplete, Button, Dialog, DialogActions, DialogTitle, FormControl, FormControlLabel, IconButton, InputLabel, Menu,
  MenuItem, Select, Slider, Stack, Switch, Tab, Table, TableBody, TableCell, TableHead, TablePagination, TableRow, Tabs,
  TextField, Typography,
} from "@mui/material";
import { EllipsisVertical, Pencil } from "lucide-react";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import ReactSelect from "react-select";
import AsyncSelect from "react-select/async";
import { api, flash, key, root, saveAndLeave } from "../office.js";

const option = (value) => ({ value, label: value });
const has = (text, part) => text.toLowerCase().includes(part.toLowerCase());

function Confirm({ question, open, onClose, onConfirm }) {
  return (
    <Dialog open={open} onClose={onClose}>
      <DialogTitle>{question}</DialogTitle>
      <DialogActions>
        <Button onClick={onClose}>Cancel</Button>
        <Button onClick={onConfirm}>Confirm</Button>
      </DialogActions>
    </Dialog>
  );
}

function List({ saved }) {
  const [boats, setBoats] = useState(saved);
  const [search, setSearch] = useState("");
  const [page, setPage] = useState(0);
  const [size, setSize] = useState(10);
  const [chosen, setChosen] = useState({});
  const [anchor, setAnchor] = useState(null);
  const [asking, setAsking] = useState(false);
  const found = boats.filter(({ name, harbour }) => has(`${name} ${harbour}`, search));

  async function finish(request, message) {
    setAnchor(null);
    setAsking(false);
    await request;
    setBoats(await api("boat"));
    flash(message);
  }
  const duplicate = () => finish(api("boat", "POST", { ...chosen, name: `${chosen.name} II` }), `Added ${chosen.name} II.`);
  const remove = () => finish(api(`boat/${chosen.id}`, "DELETE"), `Deleted ${chosen.name}.`);

  return (
    <>
      <Stack direction="row" spacing={2}>
        <TextField label="Search boats" size="small" value={search} onChange={(event) => { setSearch(event.target.value); setPage(0); }} />
        <Button variant="contained" href="/boats/new">New boat</Button>
      </Stack>
      <Table size="small">
        <TableHead>
          <TableRow>{["Name", "Kind", "Home harbour", "Length", ""].map((name) => <TableCell key={name}>{name}</TableCell>)}</TableRow>
        </TableHead>
        <TableBody>
          {found.slice(page * size, (page + 1) * size).map((boat) => (
            <TableRow key={boat.id}>
              <TableCell>{boat.name}</TableCell>
              <TableCell>{boat.kind}</TableCell>
              <TableCell>{boat.harbour}</TableCell>
              <TableCell>{boat.length} m</TableCell>
              <TableCell align="right">
                <IconButton onClick={() => location.assign(`/boats/${boat.id}`)}><Pencil /></IconButton>
                <IconButton onClick={(event) => { setChosen(boat); setAnchor(event.currentTarget); }}><EllipsisVertical /></IconButton>
              </TableCell>
            </TableRow>
          ))}
        </TableBody>
      </Table>
      <TablePagination component="div" count={found.length} page={page} rowsPerPage={size} onPageChange={(_, next) => setPage(next)}
        onRowsPerPageChange={(event) => { setSize(event.target.value); setPage(0); }} />
      <Menu anchorEl={anchor} open={Boolean(anchor)} onClose={() => setAnchor(null)}>
        <MenuItem onClick={duplicate}>Duplicate</MenuItem>
        <MenuItem onClick={() => { setAnchor(null); setAsking(true); }}>Delete</MenuItem>
      </Menu>
      <Confirm question={`Delete ${chosen.name}?`} open={asking} onClose={() => setAsking(false)} onConfirm={remove} />
    </>
  );
}

function Form({ saved, choices }) {
  const [boat, setBoat] = useState(saved);
  const [tab, setTab] = useState(0);
  const [asking, setAsking] = useState(false);
  const set = (fields) => setBoat((before) => ({ ...before, ...fields }));
  const findCrew = async (typed) => (await api("crew")).filter(({ name }) => has(name, typed)).map(({ name }) => option(name));

  const details = (
    <>
      <TextField label="Name" required value={boat.name} onChange={(event) => set({ name: event.target.value })} />
      <FormControl>
        <InputLabel id="kind-label">Kind</InputLabel>
        <Select labelId="kind-label" id="kind" label="Kind" value={boat.kind} onChange={(event) => set({ kind: event.target.value })}>
          {choices.kinds.map((kind) => <MenuItem key={kind} value={kind}>{kind}</MenuItem>)}
        </Select>
      </FormControl>
      <Autocomplete options={choices.harbours} value={boat.harbour} onChange={(_, harbour) => set({ harbour })}
        renderInput={(params) => <TextField {...params} label="Home harbour" />} />
      <div>
        <Typography id="length-label">Length</Typography>
        <Slider aria-labelledby="length-label" min={4} max={40} valueLabelDisplay="auto" value={boat.length} onChange={(_, length) => set({ length })} />
      </div>
      <FormControlLabel label="Insured" control={<Switch checked={boat.insured} onChange={(_, insured) => set({ insured })} />} />
    </>
  );
  const gear = (
    <>
      <div>
        <label htmlFor="skipper">Skipper</label>
        <AsyncSelect inputId="skipper" isClearable loadOptions={findCrew} value={boat.skipper && option(boat.skipper)}
          onChange={(chosen) => set({ skipper: chosen?.value ?? null })} />
      </div>
      <div>
        <label htmlFor="equipment">Equipment</label>
        <ReactSelect inputId="equipment" isMulti options={choices.equipment.map(option)} value={boat.equipment.map(option)}
          onChange={(chosen) => set({ equipment: chosen.map(({ value }) => value).sort() })} />
      </div>
    </>
  );
  return (
    <Stack component="form" spacing={3} maxWidth={520} onSubmit={(event) => { event.preventDefault(); setAsking(true); }}>
      <Tabs value={tab} onChange={(_, next) => setTab(next)}>
        <Tab label="Details" />
        <Tab label="Crew and gear" />
      </Tabs>
      {tab === 0 ? details : gear}
      <Button type="submit" variant="contained">Save</Button>
      <Confirm question={`Save ${boat.name}?`} open={asking} onClose={() => setAsking(false)} onConfirm={() => saveAndLeave("boat", boat, boat.name)} />
    </Stack>
  );
}

if (key) {
  const blank = { name: "", kind: "", harbour: null, length: 10, insured: false, skipper: null, equipment: [] };
  const [choices, saved] = await Promise.all([api("choices"), key === "new" ? blank : api(`boat/${key}`)]);
  createRoot(root).render(<Form saved={saved} choices={choices} />);
} else {
  createRoot(root).render(<List saved={await api("boat")} />);
}
