// slot is one stored value. Where the browser blocks storage, the value lasts
// as long as the page.
export function slot(area, key) {
  let held = null;
  return {
    get() {
      try {
        return window[area].getItem(key) ?? held;
      } catch {
        return held;
      }
    },
    set(value) {
      held = value;
      try {
        if (value === null) window[area].removeItem(key);
        else window[area].setItem(key, value);
      } catch {
        // The held value stands in.
      }
    },
  };
}
