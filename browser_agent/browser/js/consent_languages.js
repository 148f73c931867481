// What consent walls say, by language. Each entry matches at the start of a word; one that ends in "$" is a whole word.

import { fold } from "./matching.js";

/**
 * @typedef {object} Language Entries are separated by commas.
 * @property {string} [cookies] Where the English word is not used.
 * @property {string} reject
 * @property {string} accept
 * @property {string} manage
 * @property {string} save
 * @property {string} selected As in "Accept selected".
 * @property {string} all
 * @property {string} only
 * @property {string} necessary
 */

/** @type {Record<string, Language>} */
const LANGUAGES = {
  Bulgarian: {
    cookies: "бисквитки",
    reject: "отхвърл, отказ, забрани, не приемам",
    accept: "прием, съглас",
    manage: "настройки",
    save: "запаз",
    selected: "избрани",
    all: "всички",
    only: "само$",
    necessary: "необходим",
  },
  Catalan: {
    cookies: "galetes",
    reject: "rebutj, denega",
    accept: "accept",
    manage: "configura",
    save: "desa$",
    selected: "seleccionad, escollid",
    all: "tot$, totes$",
    only: "només",
    necessary: "necessàri",
  },
  Chinese: {
    reject: "拒绝, 拒絕, 不同意, 不接受",
    accept: "接受, 同意, 允许, 允許",
    manage: "设置, 設定, 自定义, 自訂",
    save: "保存, 儲存",
    selected: "所选, 所選, 选择",
    all: "全部, 所有",
    only: "仅, 僅, 只",
    necessary: "必要, 必需",
  },
  "Croatian and Serbian": {
    cookies: "kolačić, колачић",
    reject: "odbij, одбиј, ne prihva",
    accept: "prihva, прихва, slažem",
    manage: "postavke, podešavanja, prilagodi",
    save: "spremi, sačuvaj, сачувај",
    selected: "odabran",
    all: "sve$, све$",
    only: "samo$",
    necessary: "nužn, neophodn",
  },
  "Czech and Slovak": {
    reject: "odmít, zamít, odmiet, nesouhlas, nesúhlas",
    accept: "přijm, prija, souhlas, súhlas, povol",
    manage: "nastaven, přizpůsobit, prispôsobiť",
    save: "ulož",
    selected: "vybran, výběr",
    all: "vše",
    only: "pouze, jen$, iba$, len$",
    necessary: "nezbytn, nutn, nevyhnutn",
  },
  "Danish and Norwegian": {
    cookies: "informasjonskapsl",
    reject: "afvis, avvis, avslå, nekt$, ikke tillat",
    accept: "aksept, godta, tillad, tillat",
    manage: "indstillinger, innstillinger, tilpas",
    save: "gem$, lagre$",
    selected: "udvalgte, valgt",
    all: "alle$, alt$",
    only: "kun$, bare$",
    necessary: "nødvendig",
  },
  Dutch: {
    reject: "weiger, afwijzen, niet akkoord, niet accepteren",
    accept: "accepte, akkoord, toestaan",
    manage: "instellingen, voorkeuren, aanpassen, laat me kiezen",
    save: "opslaan, bewaar",
    selected: "geselecteerd, selectie",
    all: "alle$, alles$",
    only: "alleen, enkel$",
    necessary: "noodzakelijk, functione",
  },
  English: {
    reject: "reject, decline",
    accept: "accept, allow, agree",
    manage: "configure, let me choose",
    save: "save$",
    selected: "selected, selection, my choice",
    all: "all$, everything",
    only: "only$",
    necessary: "necessary, essential",
  },
  Estonian: {
    cookies: "küpsis",
    reject: "keeldu, keela",
    accept: "nõustu, luba$",
    manage: "seaded, seadista",
    save: "salvesta",
    selected: "valitud",
    all: "kõi",
    only: "ainult",
    necessary: "vajalik",
  },
  Finnish: {
    cookies: "eväste",
    reject: "hylkää, kiellä, en hyväksy",
    accept: "hyväksy, salli",
    manage: "asetukset, evästeasetukset, mukauta",
    save: "tallenna",
    selected: "valitut, valinta",
    all: "kaikki",
    only: "vain$",
    necessary: "välttämät",
  },
  French: {
    cookies: "traceurs",
    reject: "refus, rejeter, interdire, je n'accepte pas",
    accept: "accepte, autorise",
    manage: "paramètr, réglages, gérer, configurer, laissez-moi choisir",
    save: "enregistrer, sauvegarder",
    selected: "sélection, mes choix",
    all: "tout$, tous$, toutes$",
    only: "uniquement, seulement",
    necessary: "nécessaire, essentiel",
  },
  German: {
    reject: "ablehnen, lehne ab, verbiete, verweiger, nicht einverstanden, nicht zustimmen, ohne zustimmung, ohne einwilligung",
    accept: "akzeptier, zustimm, erlaub, einverstanden",
    manage: "einstellungen, anpassen, konfigurieren, lassen sie mich wählen",
    save: "speichern",
    selected: "auswahl, ausgewählt",
    all: "alle$, allen$, allem$, alles$",
    only: "nur$",
    necessary: "notwendig, erforderlich, essenziell, essentiell",
  },
  Greek: {
    reject: "απόρρι, δεν αποδέχομαι, διαφωνώ",
    accept: "αποδοχή, αποδέχομαι, συμφωνώ",
    manage: "ρυθμίσεις, προσαρμογή",
    save: "αποθήκευση",
    selected: "επιλεγμέν",
    all: "όλ",
    only: "μόνο",
    necessary: "απαραίτητ",
  },
  Hungarian: {
    cookies: "süti$, sütik",
    reject: "elutasít, elvet$, nem fogadom el",
    accept: "elfogad, engedélyez",
    manage: "beállítás, testreszab",
    save: "mentés",
    selected: "kiválasztott",
    all: "összes, mind",
    only: "csak$",
    necessary: "szükséges",
  },
  Italian: {
    reject: "rifiut, non accett, senza accettare",
    accept: "accett, consenti",
    manage: "impostazioni, preferenze, gestisci, configura, lasciatemi scegliere",
    save: "salva$",
    selected: "selezion",
    all: "tutt",
    only: "solo$",
    necessary: "necessari, essenzial",
  },
  Japanese: {
    cookies: "クッキー",
    reject: "拒否, 同意しない",
    accept: "同意, 許可, 受け入れ",
    manage: "設定, カスタマイズ",
    save: "保存",
    selected: "選択",
    all: "すべて, 全て",
    only: "のみ",
    necessary: "必須, 必要",
  },
  Korean: {
    cookies: "쿠키",
    reject: "거부, 동의하지 않",
    accept: "수락, 동의, 허용",
    manage: "설정",
    save: "저장",
    selected: "선택",
    all: "모두, 모든, 전체",
    only: "만 허용",
    necessary: "필수",
  },
  "Latvian and Lithuanian": {
    cookies: "sīkdat, slapuk",
    reject: "noraid, atsisak, atmesti, nesutinku",
    accept: "piekrīt, pieņem, sutinku, priim",
    manage: "iestatījum, nustatym",
    save: "saglabā, išsaugo",
    selected: "izvēlēt, pasirinkt",
    all: "visu, visas",
    only: "tikai, tik$",
    necessary: "nepieciešam, būtin",
  },
  Polish: {
    cookies: "ciastecz",
    reject: "odrzu, odmaw, odmów, nie zgadzam, nie akceptuj",
    accept: "akceptuj, zaakceptuj, zgadzam, zezw",
    manage: "ustawienia, dostosuj, zarządzaj, pozwól mi wybrać",
    save: "zapisz$",
    selected: "wybran",
    all: "wszystk",
    only: "tylko",
    necessary: "niezbędn, wymagan",
  },
  Portuguese: {
    reject: "recus, rejeit, proíbe, proibir, não aceit",
    accept: "aceit, concordo, autoriz",
    manage: "definições, configuraç, preferências, gerir, gerenciar, deixe-me escolher",
    save: "guardar, salvar",
    selected: "selecionad, seleção",
    all: "tudo$, todos$",
    only: "apenas, somente",
    necessary: "necessári, essenciai",
  },
  Romanian: {
    reject: "refuz, resping",
    accept: "accept, de acord",
    manage: "setări, configura",
    save: "salv",
    selected: "selectat",
    all: "toate$",
    only: "doar$",
    necessary: "necesar",
  },
  "Russian and Ukrainian": {
    cookies: "куки, кукі",
    reject: "отклон, отказ, запретить, не соглас, не принима, відхил, відмов, заборонити",
    accept: "приня, приним, соглас, разреш, прийня, дозвол",
    manage: "настро, налаштува",
    save: "сохранить, зберегти",
    selected: "выбранн, вибран",
    all: "все$, всі$, усі$",
    only: "только, лише, тільки",
    necessary: "необходим, необхідн",
  },
  Spanish: {
    reject: "rechaz, denegar, descartar todas, no acept, sin aceptar",
    accept: "acept, permitir, de acuerdo",
    manage: "configura, ajustes, preferencias, gestionar, quiero elegir",
    save: "guardar",
    selected: "seleccion",
    all: "todo$, todas$, todos$",
    only: "solo$, únicamente",
    necessary: "necesari, esencial",
  },
  Swedish: {
    cookies: "kakor",
    reject: "avböj, avvisa, neka$, tacka nej",
    accept: "acceptera, godkänn, tillåt",
    manage: "inställningar, anpassa, hantera, konfigurera",
    save: "spara$",
    selected: "markerat, valda",
    all: "alla$, allt$",
    only: "endast, bara$",
    necessary: "nödvändig",
  },
  Turkish: {
    cookies: "çerez",
    reject: "reddet, kabul etmiyorum",
    accept: "kabul, izin ver",
    manage: "ayarlar, özelleştir, tercihler",
    save: "kaydet",
    selected: "seçil",
    all: "tüm, hepsi",
    only: "yalnızca, sadece",
    necessary: "gerekli, zorunlu",
  },
};

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

/** @param {keyof Language} meaning */
function wordsFor(meaning) {
  const entries = fold(Object.values(LANGUAGES).flatMap((language) => language[meaning] ?? []).join(", ")).split(", ");
  const spaced = entries.filter((entry) => !UNSPACED.test(entry)).map((entry) => entry.replace("$", "(?!\\p{L})"));
  return new RegExp([`(?<!\\p{L})(${spaced.join("|")})`, ...entries.filter((entry) => UNSPACED.test(entry))].join("|"), "u");
}

/** @type {Partial<Record<keyof Language, RegExp>>} */
const patterns = {};

/** @type {(meaning: keyof Language, folded: string) => boolean} */
export const says = (meaning, folded) => (patterns[meaning] ??= wordsFor(meaning)).test(folded);
