-- One row for each attribute, with its five textbook quantities over the training cases.
-- A numeric attribute is taken at its best cut by gain, and the lowest of equally good ones.
{% from "tree/macros.sql" import each, information, on_grid, total, x_log_x %}
{% macro known(cell, is_numeric) -%}
{% if is_numeric %}
{{ cell }} is not null as is_known, {{ cell }} as value
{% else %}
coalesce(cast({{ cell }} as varchar) <> '', false) as is_known, cast(null as double) as value
{% endif %}
{%- endmacro %}
{# A sum over a nominal attribute's values, or null if it has under two. No term exceeds 64 times its weight,
   so on this grid the sum is the same in any order. #}
{% macro over_values(term) -%}
case when count(case when is_known and not is_numeric then 1 end) > 1
    then sum(case when is_known and not is_numeric then {{ on_grid(term, 64 * grid) }} end)
end
{%- endmacro %}
with cases as materialized (
    select
        {{ each("value_#", attributes | map(attribute=0)) }},
        {{ each("case when label = # then %s else 0e0 end as weight_#" % on_grid("weight", grid), classes) }}
    from {{ source }}
    where label is not null and not held_out
),

counts as (
{% if is_one_scan %}
    {% for is_numeric, same_type in attributes | groupby(1) %}
    {% set numbers = same_type | map(attribute=0) | list %}
    select
        attribute,
        {{ is_numeric | literal }} as is_numeric,
        {{ known("cell", is_numeric) }},
        {{ each("sum(weight_#) as weight_#", classes) }}
    from (
        select
            unnest({{ numbers }}) as attribute,
            unnest([{{ each("value_#" if is_numeric else "cast(value_# as varchar)", numbers) }}]) as cell,
            {{ each("weight_#", classes) }}
        from cases
    )
    group by attribute, cell
    {{ "union all" if not loop.last }}
    {% endfor %}
{% else %}
    {% for attribute, is_numeric in attributes %}
    select
        {{ attribute }} as attribute,
        {{ is_numeric | literal }} as is_numeric,
        {{ known("value_%d" % attribute, is_numeric) }},
        {{ each("sum(weight_#) as weight_#", classes) }}
    from cases
    group by value_{{ attribute }}
    {{ "union all" if not loop.last }}
    {% endfor %}
{% endif %}
),

totals as (
    select
        attribute,
        {{ each("sum(case when is_known then weight_# else 0e0 end) as known_#", classes) }},
        sum(case when is_known then {{ total("weight_#", classes) }} else 0e0 end) as known,
        sum({{ total("weight_#", classes) }}) as weight,
        {{ over_values(information("weight_#", total("weight_#", classes), classes)) }} as information_left,
        {{ over_values(x_log_x(total("weight_#", classes))) }} as branch_terms
    from counts
    group by attribute
),

running as (
    select
        attribute,
        value,
        {{ each("sum(weight_#) over (partition by attribute order by value rows between unbounded preceding and current row) as left_#", classes) }}
    from counts
    where value is not null
),

cuts as (
    select
        running.attribute,
        value,
        known,
        {{ information("left_#", total("left_#", classes), classes) }}
        + {{ information("known_# - left_#", "known - " ~ total("left_#", classes), classes) }} as information_left,
        {{ total("left_#", classes) }} as left_weight
    from running
    join totals on totals.attribute = running.attribute
    where {{ total("left_#", classes) }} < known
),

best_cuts as (
    select
        attribute,
        min(struct_pack(
            rounded := floor(information_left / known * 1e11 + 0.5e0),
            threshold := value,
            information_left := information_left,
            left_weight := left_weight
        )) as cut
    from cuts
    group by attribute
),

terms as (
    select
        totals.attribute,
        known,
        weight,
        cut.threshold as threshold,
        {{ information("known_#", "known", classes) }} as information,
        coalesce(cut.information_left, information_left, {{ information("known_#", "known", classes) }}) as information_left,
        coalesce(
            {{ x_log_x("cut.left_weight") }} + {{ x_log_x("known - cut.left_weight") }}, branch_terms, {{ x_log_x("known") }}
        ) + {{ x_log_x("weight - known") }} as branch_terms
    from totals
    left join best_cuts on best_cuts.attribute = totals.attribute
),

quantities as (
    select
        attribute,
        case when known > 0 then information / known else 0e0 end as entropy,
        case when known > 0 then information_left / known else 0e0 end as conditional_entropy,
        greatest(information - information_left, 0e0) / weight as gain,
        greatest({{ x_log_x("weight") }} - branch_terms, 0e0) / weight as split_info,
        threshold,
        known / weight as known_share
    from terms
)

select *, case when split_info > 1e-12 then gain / split_info else 0e0 end as gain_ratio from quantities
