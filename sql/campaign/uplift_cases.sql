{% from "campaign/macros.sql" import by_key %}
{% from "campaign/results.sql" import labelled_selections %}
{% from "campaign/worked_part.sql" import depths %}
{% from "warehouse/contacts.sql" import delivered_only %}

{% macro randomised(offers, months) %}
-- One row for each subscriber of these months' used lists whose offer was assigned at random.
-- Where the calls stopped partway down a list, the targets and controls below that are left out. Otherwise those
-- with a low expected effect, whom nobody called, would seem to confirm that the offers do nothing for them.
select
    snapshot,
    id,
    case when not is_control then offer end as offer,
    churned::integer as churned,
    1 / if(is_control, control_chance, (1 - control_chance) * offer_chance) as weight,
    churn_probability as risk,
    lane = 'retested' as is_retested
from ({{ labelled_selections() }}) as selected
left join ({{ depths() }}) as depths
    on selected.month = depths.month and coalesce(selected.budget_group, '') = depths.budget_group
where
    lane <> 'advised'
    and control_chance > 0
    and offer in ({{ offers | map("literal") | join(", ") or "null" }})
    and selected.month in ({{ months | map("literal") | join(", ") or "null" }})
    and (position <= last_position or selected.month in ({{ delivered_only() }}))
{% endmacro %}

{% macro months(randomised) %}
-- One row for each month with randomised subscribers: its controls, and a digest of its cases.
select snapshot, count(*) filter (where offer is null) as controls, sum(hash(id, offer, churned, risk) >> 24)::varchar as digest
from {{ randomised | identifier }}
group by snapshot
order by snapshot
{% endmacro %}

{% macro cases(randomised, subscribers, units, trials, spellings, sources, risk) %}
-- One row for each case of the campaigns and the trials, with its attributes.
{% if subscribers %}
select
    -- A retest gives other offers to other subscribers, so it is an experiment with controls of its own.
    randomised.snapshot || if(is_retested, ' retest', '') as snapshot,
    randomised.* exclude (snapshot, is_retested),
    {{ "units.unit" if units else "randomised.id" }} as unit,
    {% for source in sources %}
    subscribers.{{ source }},
    {% endfor %}
    {{ "randomised.risk as " ~ risk if risk }}
from {{ randomised | identifier }} as randomised
inner join {{ subscribers | identifier }} as subscribers using (snapshot, id)
{{ "inner join %s as units using (snapshot, id)" % (units | identifier) if units }}
{% endif %}
{{ "union all by name" if subscribers and trials }}
{% if trials %}
select * replace ({{ by_key("offer", spellings, "offer") }} as offer) from ({{ trials }}) as trials
{% endif %}
{% endmacro %}

{% macro offers(cases) %}
-- One row: the offers that any case got.
select list_distinct(list(distinct offer)) as offers from {{ cases | identifier }}
{% endmacro %}
